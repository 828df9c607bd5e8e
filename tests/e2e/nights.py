"""What the tests of `cuimg nightly` have in common."""

import json

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def states(result):
    return [cell["state"] for cell in result.report["cells"]]


def leave_result(cell, verdict):
    """Stands in for a GPU host, by the file that one sends back."""
    hashes = [{"sha256": line.split()[0]} for line in (cell / "smoke/SHA256SUMS").read_text().splitlines()]
    (cell / "smoke/result.json").write_text(json.dumps({"gpu": verdict, "wheels": hashes}))
