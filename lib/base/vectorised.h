/* Marks a function that is compiled again for wider vectors. The version is chosen when the program starts.
 */
#pragma once

#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

/* For a helper that must be compiled with its caller's vectors. */
#define ALWAYS_INLINE inline __attribute__((always_inline))
