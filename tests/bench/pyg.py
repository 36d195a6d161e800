"""The ranker in PyTorch Geometric, to check ours against and to race it.

pyg.py example DATASET FOLDER       writes random weights in our layout, with what PyG computes from them
pyg.py speed NEIGHBOURHOODS DEPTH WIDTH     a table row each for ranking and training, on one thread
"""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
import torch
from tools import print_row, run
from torch import Tensor, nn
from torch_geometric.data import Batch, HeteroData
from torch_geometric.nn import GeneralConv, HeteroConv, global_max_pool, global_mean_pool

Record = dict[str, Any]
NODES = ["shipment", "trip", "route"]
EDGES = [
    ("shipment", "path", "shipment"),
    ("shipment", "shipment_trip", "trip"),
    ("trip", "trip_shipment", "shipment"),
    ("trip", "trips", "trip"),
    ("trip", "sequence", "trip"),
    ("trip", "trip_route", "route"),
    ("route", "route_trip", "trip"),
    ("route", "routes", "route"),
    ("shipment", "near", "shipment"),
    ("shipment", "shipment_route", "route"),
    ("route", "contact", "route"),
]
GROUPS_IN_A_BATCH = 8
SAMPLE = 48  # groups that PyG is timed on


def read(path: Path, kind: str) -> list[Record]:
    with path.open("rb") as stream:
        return [record for record in msgpack.Unpacker(stream) if record["type"] == kind]


def write(path: Path, *records: Record) -> None:
    path.write_bytes(b"".join(msgpack.packb({"version": 1} | r) for r in (*records, {"type": "end"})))


def tensor(block: msgpack.ExtType) -> Tensor:
    values = np.frombuffer(block.data, "<i4" if block.code == 1 else "<f4")
    return torch.tensor(values, dtype=torch.long if block.code == 1 else torch.float)


def floats(*tensors: Tensor) -> msgpack.ExtType:
    return msgpack.ExtType(3, torch.cat([t.flatten() for t in tensors]).detach().numpy().tobytes())


class Ranker(nn.Module):
    def __init__(self, features: list[str], depth: int, width: int) -> None:
        super().__init__()
        owners = [name.split(".")[0] for name in features]
        self.nodes = {kind: owners.count(kind) for kind in NODES if kind in owners}
        self.edges = {edge: owners.count(edge[1]) - 1 for edge in EDGES if edge[1] in owners}
        self.layers = nn.ModuleList()
        for layer in range(depth):
            widths = dict.fromkeys(self.nodes, width) if layer else self.nodes
            convolutions = {
                edge: GeneralConv(
                    (widths[edge[0]], widths[edge[2]]), width, columns or None, aggr="mean", skip_linear=True
                )
                for edge, columns in self.edges.items()
            }
            self.layers.append(HeteroConv(convolutions, aggr="mean"))
        pooled = 2 * width * len(self.nodes)
        self.head = nn.Sequential(
            nn.LayerNorm(pooled, eps=1), nn.Linear(pooled, width), nn.ReLU(), nn.Linear(width, 1)
        )

    def graph(self, fields: Record) -> HeteroData:
        data = HeteroData()
        for kind, width in self.nodes.items():
            data[kind].x = tensor(fields[kind]["features"]).reshape(-1, width)
        for edge, width in self.edges.items():
            table = fields[edge[1]]
            data[edge].edge_index = torch.stack([tensor(table["from"]), tensor(table["to"])])
            if width:
                data[edge].edge_attr = tensor(table["features"]).reshape(-1, width)
        return data

    def batch(self, examples: list[Record]) -> tuple[Batch, Tensor, Tensor, Tensor]:
        """The examples' graphs as one, and their pairs."""
        graphs: list[HeteroData] = []
        pairs = []
        for example in examples:
            better, worse, weights = (tensor(example[key]) for key in ("better", "worse", "weights"))
            pairs.append((better + len(graphs), worse + len(graphs), weights))
            graphs += map(self.graph, example["graphs"].values())
        better, worse, weights = map(torch.cat, zip(*pairs, strict=True))
        return Batch.from_data_list(graphs), better, worse, weights

    def embed(self, batch: Batch) -> Tensor:
        nodes, attributes = batch.x_dict, batch.collect("edge_attr", allow_empty=True)
        for layer in self.layers:
            nodes = {kind: x.relu() for kind, x in layer(nodes, batch.edge_index_dict, attributes).items()}
        pools = (global_mean_pool, global_max_pool)
        return torch.cat(
            [pool(nodes[k], batch[k].batch, batch.num_graphs) for k in self.nodes for pool in pools], 1
        )

    def logits(self, embeddings: Tensor, first: Tensor, second: Tensor) -> Tensor:
        difference = embeddings[first] - embeddings[second]
        return (self.head(difference) - self.head(-difference)).flatten()

    def folded(self) -> dict[str, Tensor]:
        """The weights as lib/nn/gnn.h lays them out: one matrix for each layer and node type."""
        tensors = {}
        for number, layer in enumerate(self.layers, 1):
            for kind in self.nodes:
                into = [layer.convs[edge] for edge in self.edges if edge[2] == kind]
                rows = [sum(conv.lin_self.weight.T for conv in into)]
                for conv in into:
                    parts = [conv.lin_msg] + ([conv.lin_edge] if conv.in_edge_channels else [])
                    rows += [part.weight.T for part in parts] + [sum(part.bias[None] for part in parts)]
                name = f"convolution{number}.{kind}"
                tensors[f"{name}.weights"] = torch.cat(rows) / len(into)
                tensors[f"{name}.bias"] = sum(conv.lin_self.bias[None] for conv in into) / len(into)
        norm, hidden, _, verdict = self.head
        tensors |= {"norm.gain": norm.weight[None], "norm.bias": norm.bias[None]}
        for name, linear in ("hidden", hidden), ("verdict", verdict):
            tensors |= {f"{name}.weights": linear.weight.T, f"{name}.bias": linear.bias[None]}
        return tensors


def write_example(dataset: Path, folder: Path, depth: int = 3, width: int = 6) -> None:
    example = read(dataset, "pairs")[0]
    torch.manual_seed(1)
    ranker = Ranker(example["features"], depth, width)
    for parameter in ranker.parameters():
        nn.init.uniform_(parameter, -1, 1)
    tensors = ranker.folded()
    model = {key: example[key] for key in ("variant", "features")}
    model |= {"type": "model", "subject": "pairs", "depth": depth, "width": width}
    model["tensors"] = [f"{name} {t.shape[0]}x{t.shape[1]}" for name, t in tensors.items()]
    write(folder / "pyg.model", model | {"values": floats(*tensors.values())})
    graphs, better, worse, _ = ranker.batch([example])
    embeddings = ranker.embed(graphs)
    expected = {"embeddings": floats(embeddings), "logits": floats(ranker.logits(embeddings, better, worse))}
    write(folder / "pyg.pairs", example | expected)


def least_seconds(clock: Callable[[], float], work: Callable[[], object]) -> float:
    times = []
    for _ in range(2):
        began = clock()
        work()
        times.append(clock() - began)
    return min(times)


def tools_clock() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def race(neighbourhoods: Path, depth: int, width: int) -> None:
    """Our times are of whole commands. PyG's leave out starting and reading."""
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        dataset, model = Path(folder, "pairs"), Path(folder, "model")
        dataset.write_bytes(run("pair-gen", stdin=neighbourhoods.read_bytes()))
        train = ["gnn-train", "--epochs=1", f"--depth={depth}", f"--width={width}", dataset, model]
        our_epoch = least_seconds(tools_clock, lambda: run(*train))
        rank = ["sh", "-c", 'exec gnn-rank --model "$0" <"$1" >/dev/null', model, neighbourhoods]
        our_ranking = least_seconds(tools_clock, lambda: run(*rank))
        examples = read(dataset, "pairs")
    groups = len(read(neighbourhoods, "neighbourhood")) / examples[0]["count"]
    ranker = Ranker(examples[0]["features"], depth, width)
    optimiser = torch.optim.AdamW(ranker.parameters(), fused=True)
    singles = [ranker.batch([example])[0] for example in examples[:SAMPLE]]
    rivals = [graphs.to_data_list() for graphs in singles]
    all_pairs = torch.triu_indices(examples[0]["count"], examples[0]["count"], 1)
    seen = [example for example in examples if example["split"] == "train"]
    batches = [ranker.batch(seen[at : at + GROUPS_IN_A_BATCH]) for at in range(0, SAMPLE, GROUPS_IN_A_BATCH)]

    def rank_each() -> None:
        with torch.inference_mode():
            for graphs in singles:
                ranker.logits(ranker.embed(graphs), *all_pairs)

    def learn() -> None:
        for graphs, better, worse, weights in batches:
            optimiser.zero_grad()
            (
                weights * nn.functional.softplus(-ranker.logits(ranker.embed(graphs), better, worse))
            ).sum().backward()
            optimiser.step()

    def join(groups: int) -> float:
        """What a DataLoader adds: joining ready graphs into batches of so many groups."""
        lists = [list(chain(*rivals[at : at + groups])) for at in range(0, SAMPLE, groups)]
        return least_seconds(time.process_time, lambda: list(map(Batch.from_data_list, lists)))

    for task, ours, network_alone, joining in (
        ("ranking", our_ranking / groups, least_seconds(time.process_time, rank_each), join(1)),
        ("training", our_epoch / len(seen), least_seconds(time.process_time, learn), join(GROUPS_IN_A_BATCH)),
    ):
        theirs = [seconds / SAMPLE for seconds in (network_alone + joining, network_alone)]
        cells = [f"{seconds * 1e3:.2f} ({seconds / ours:.1f}×)" for seconds in theirs]
        print_row(f"`{examples[0]['variant']}`, {depth} × {width}", task, f"{ours * 1e3:.3f}", *cells)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["example", dataset, folder]:
            write_example(Path(dataset), Path(folder))
        case ["speed", neighbourhoods, depth, width]:
            race(Path(neighbourhoods), int(depth), int(width))
        case _:
            sys.exit(__doc__)
