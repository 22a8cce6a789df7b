"""A tiny phoneme encoder, laid out as XPhoneBERT is published."""

import segments
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors


def segmented(ipa):
    return segments.Tokenizer()(ipa, ipa=True)


def save_encoder(folder, pronunciations):
    phonemes = sorted(set(segmented(" ".join(pronunciations)).split()) - {"#"})
    vocabulary = {token: number for number, token in enumerate(["<s>", "<pad>", "</s>", "<unk>", *phonemes])}
    backend = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    backend.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    folder.mkdir(parents=True)
    backend.save(str(folder / "tokenizer.json"))  # as published: nothing names its class but the model's config
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.RobertaConfig(vocab_size=len(vocabulary), initializer_range=0.5, **sizes)
    transformers.RobertaForMaskedLM(config).save_pretrained(folder)
