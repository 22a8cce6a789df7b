"""Time NeMo's text pairs with and without noise, where NeMo is installed: nemo_pairs.py CORPUS.vi CORPUS.en"""

import argparse
import time
from itertools import islice

from nemo.collections.common.data.lhotse.cutset import read_cutset_from_config
from omegaconf import OmegaConf

import pida_fairseq.integrations.nemo  # noqa: F401


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="Vietnamese sentences, one a line")
    parser.add_argument("target", help="their translations")
    args = parser.parse_args()
    with open(args.source, "rb") as lines:
        size = sum(1 for _ in lines)
    for kind in ("txt_pair", "noisy_txt_pair"):  # the first also pays for NeMo's late imports
        entry = {"type": kind, "source_paths": args.source, "target_paths": args.target}
        start = time.process_time()
        pairs = iter(read_cutset_from_config(OmegaConf.create({"input_cfg": [entry], "shard_seed": 0}))[0])
        print(f"{kind}: starts in {time.process_time() - start:.2f} s")
        for epoch in (1, 2):
            start = time.process_time()
            count = sum(1 for _ in islice(pairs, size))
            print(f"  epoch {epoch}: {1e6 * (time.process_time() - start) / count:.1f} µs a pair")


if __name__ == "__main__":
    main()
