#!/usr/bin/env bats
# What only a real Slurm can show. `make test-slurm` starts one.
load ../helpers

@test "the manual's pipeline with a stage under srun gives the plan of the local one" {
    "$ROOT/tests/doc-script" "$ROOT/docs/cluster.md" | sed -n "/^cat >'remote.yaml'/,/^END/p" | bash
    sed 's/srun, .*, subsolve-cross/subsolve-cross/' remote.yaml >local.yaml
    run ! cmp remote.yaml local.yaml
    vrp-gen --stops 200 >day
    salloc --cpus-per-task 2 vrp-run remote.yaml day --rounds 5 --output remote.sol
    vrp-run local.yaml day --rounds 5 --output local.sol
    cmp remote.sol local.sol
}

@test "items run as the tasks of one job array, with their cores" {
    vrp-batch --slurm --cores 2 --into results --join all 7..8 -- \
        env 'ITEM={}' printenv ITEM SLURM_ARRAY_TASK_ID SLURM_CPUS_PER_TASK
    [ "$(xargs <all)" = "7 0 2 8 1 2" ]
}

@test "a job that Slurm rejects leaves its items listed" {
    run -1 vrp-batch --sbatch --partition=nowhere --into results 1..2 -- echo '{}'
    contains "$output" "invalid partition" "2 did not finish" "0 done, 0 skipped, 2 failed"
}
