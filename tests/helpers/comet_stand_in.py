"""A program that answers as comet-score does."""

COMET_STAND_IN = """
import argparse, json
parser = argparse.ArgumentParser()
for option in "-s", "-r", "--to_json", "--model", "--gpus":
    parser.add_argument(option, required=True)
parser.add_argument("-t", nargs="+")
parser.add_argument("--quiet", action="store_true")
args = parser.parse_args()
if args.model == "missing":
    raise KeyError("Model 'missing' not supported by COMET.")
rows = {t: [{"COMET": 1 if a == b else 0.5} for a, b in zip(open(t), open(args.r), strict=True)] for t in args.t}
json.dump(rows, open(args.to_json, "w"))
"""
