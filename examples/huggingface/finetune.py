"""Fine-tune VinAI-Translate, or another mBART, from Vietnamese to English on noisy sources.

Training follows the paper: 3 epochs, AdamW at 3e-5, 64 sentences an update, early stopping on validation loss.
For the paper's noise too, add --profile paper --table xphonebert --mix concat.
Run the same command again to resume. For several GPUs, start it with torchrun.
"""

import argparse
import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from pida_fairseq import Noise, PidaError
from pida_fairseq.cli.noise_arguments import add_sampling_arguments
from pida_fairseq.evaluation.cache import digest
from pida_fairseq.evaluation.manifest import tidy
from pida_fairseq.evaluation.models import PretrainedFiles
from pida_fairseq.evaluation.pretrained_tokenizer import load_tokenizer, pin_tokenizer
from pida_fairseq.files import read_parallel, write_text
from pida_fairseq.integrations.huggingface import add_noise
from pida_fairseq.noise import options

DEFAULT_MODEL = "vinai/vinai-translate-vi2en-v2"
FINISHED = "finished"


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not above 0")
    return int(text)


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--train", required=True, metavar="PREFIX", help="PREFIX.vi and PREFIX.en, a sentence a line")
    add("--valid", required=True, metavar="PREFIX", help="likewise; it stays clean")
    add("-o", "--output", required=True, type=Path, metavar="FOLDER")
    add("--model", default=DEFAULT_MODEL, help="a hub name or a folder (default: %(default)s)")
    add("--epochs", type=positive, default=3, help="default: %(default)s")
    add("--learning-rate", type=float, default=3e-5, help="default: %(default)s")
    add("--update-size", type=positive, default=64, help="sentences an update, over all GPUs (default: %(default)s)")
    add("--batch-size", type=positive, default=8, help="sentences on a GPU at a time (default: %(default)s)")
    add("--max-length", type=positive, help="leave out pairs with more tokens (default: the model's limit)")
    add("--workers", type=int, default=0, help="loader workers (default: %(default)s)")
    add("--bf16", action="store_true", help="train in mixed precision")
    add("--seed", type=int, default=options.DEFAULT_SEED, help="of training and of the noise (default: %(default)s)")
    add("--profile", help=options.HELP["profile"])
    add("--rate", type=float, help=options.HELP["rate"])
    add("--protect", help=options.HELP["protect"])
    add("--mix", default=options.DEFAULT_MIX, help=options.HELP["mix"] + " (default: %(default)s)")
    add_sampling_arguments(parser)
    return parser.parse_args(argv)


def read_pairs(prefix: str) -> list[tuple[str, str]]:
    lines = zip(*read_parallel(f"{prefix}.vi", f"{prefix}.en"), strict=True)
    pairs = [(tidy(source), tidy(target)) for source, target in lines if source.strip() and target.strip()]
    if not pairs:
        raise PidaError(f"{prefix}.vi and {prefix}.en hold no pair of sentences")
    return pairs


def tokenise(pairs: list[tuple[str, str]], tokenizer: Any, max_length: int) -> list[dict[str, list[int]]]:
    """Cutting a long pair would leave its two sides saying different things."""
    rows = [dict(tokenizer(vi, text_target=en)) for vi, en in pairs]
    kept = [row for row in rows if max(len(row["input_ids"]), len(row["labels"])) <= max_length]
    if len(kept) < len(rows):
        cause = f"{len(rows) - len(kept)} of {len(rows)} pairs have over {max_length} tokens"
        if len(kept) < len(rows) / 2:
            raise PidaError(f"{cause}; put one sentence on each line, or raise --max-length")
        print(f"{cause}, and are left out", file=sys.stderr)
    return kept


def load_model(files: PretrainedFiles) -> tuple[Any, Any]:
    if files.base:
        raise PidaError(f"{files.name} is an adapter; merge it into its base model first")
    # Without tgt_lang, labels would get the source's tag.
    tokenizer = load_tokenizer(files, src_lang="vi_VN", tgt_lang="en_XX")
    model = files.load("AutoModelForSeq2SeqLM").float()
    transformers.logging.set_verbosity_warning()  # loading is quiet, but training is not
    if tokenizer.convert_tokens_to_ids("vi_VN") == tokenizer.unk_token_id:
        raise PidaError(f"{files.name} has no tag vi_VN; name an mBART, or change the tags in a copy of this script")
    return tokenizer, model


def training_arguments(args: argparse.Namespace) -> Any:
    training = transformers.Seq2SeqTrainingArguments(
        output_dir=str(args.output / "checkpoints"),
        num_train_epochs=args.epochs,
        learning_rate=args.learning_rate,
        per_device_train_batch_size=min(args.batch_size, args.update_size),
        per_device_eval_batch_size=args.batch_size,
        eval_strategy="epoch",
        save_strategy="epoch",
        logging_strategy="epoch",
        save_total_limit=1,
        load_best_model_at_end=True,
        metric_for_best_model="loss",
        dataloader_num_workers=args.workers,
        dataloader_persistent_workers=args.workers > 0,
        use_cpu=not torch.accelerator.is_available(),  # or ranks on a CPU would not find each other
        bf16=args.bf16,
        seed=args.seed,
        report_to="none",
    )
    at_once = training.train_batch_size * training.world_size
    if args.update_size % at_once:
        raise PidaError(f"--update-size must be a multiple of {at_once}, which is --batch-size on every GPU")
    training.gradient_accumulation_steps = args.update_size // at_once
    return training


def claim_folder(folder: Path, settings: dict[str, Any]) -> None:
    """A run resumes only from checkpoints that were made with its own data and settings."""
    record = folder / "settings.json"
    if any((folder / name).exists() for name in (FINISHED, "config.json")) or last_checkpoint(folder):
        before = json.loads(record.read_bytes()) if record.exists() else {}
        if changed := [name for name in settings if before.get(name) != settings[name]]:
            raise PidaError(f"{folder} holds a run with other {', '.join(changed)}; name a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    write_text(record, json.dumps(settings, indent=2) + "\n")


def last_checkpoint(folder: Path) -> str | None:
    """The state is written last, so a checkpoint without it was cut short."""
    whole = [state.parent for state in folder.glob("checkpoints/checkpoint-*/trainer_state.json")]
    return str(max(whole, key=lambda path: int(path.name.rpartition("-")[2]))) if whole else None


def finetune(args: argparse.Namespace) -> None:
    noise = Noise(args.profile, args.k, args.temperature, args.rate, args.seed, args.table, args.protect)
    train, valid, training = read_pairs(args.train), read_pairs(args.valid), training_arguments(args)
    settings = {name: getattr(args, name) for name in ("model", "epochs", "learning_rate", "update_size", "max_length")}
    settings |= {"noise": noise.signature, "mix": options.parse_mix(args.mix), "data": digest(train, valid)}
    claim_folder(args.output, settings)
    if (args.output / FINISHED).exists():
        print(f"{args.output} is already trained")
        return

    transformers.set_seed(args.seed)
    files = PretrainedFiles(args.model)
    tokenizer, model = load_model(files)
    max_length = min(filter(None, [args.max_length, model.config.max_position_embeddings]))
    trainer = transformers.Seq2SeqTrainer(
        model,
        training,
        transformers.DataCollatorForSeq2Seq(tokenizer, model),
        train_dataset=tokenise(train, tokenizer, max_length),
        eval_dataset=tokenise(valid, tokenizer, max_length),
        processing_class=tokenizer,
        callbacks=[transformers.EarlyStoppingCallback(early_stopping_patience=1)],
    )
    add_noise(trainer, noise, args.mix)  # the one line that a recipe of your own needs
    trainer.train(resume_from_checkpoint=last_checkpoint(args.output))

    trainer.save_model(str(args.output))
    trainer.accelerator.wait_for_everyone()
    if trainer.is_world_process_zero():
        pin_tokenizer(tokenizer, files, args.output)
        trainer.state.save_to_json(str(args.output / "trainer_state.json"))
        write_text(args.output / FINISHED, "")
        shutil.rmtree(training.output_dir)


if __name__ == "__main__":
    try:
        finetune(parse_arguments(None))
    except (PidaError, OSError) as error:
        sys.exit(f"finetune.py: {error}")
