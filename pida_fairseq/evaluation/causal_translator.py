"""A decoder-only model of transformers as a translator, through its chat template."""

from functools import cached_property
from typing import Any

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.models import PretrainedFiles, Settings, loading
from pida_fairseq.evaluation.prompt import conversation, without_thoughts
from pida_fairseq.evaluation.translator import max_output_tokens

_MAX_SOURCE_TOKENS = 1000  # a tokenizer made for English takes five for a Vietnamese syllable
_GENERATING = ("ForCausalLM", "LMHeadModel", "ForConditionalGeneration")


class CausalTranslator:
    def __init__(self, files: PretrainedFiles, settings: Settings) -> None:
        self.files, self.settings = files, settings
        self.beam = settings.beam or 1
        self.question = conversation(settings, "{source}")
        # transformers would give any other kind of model a random head, and it would write nonsense.
        for architecture in files.config.architectures or ():
            if not architecture.endswith(_GENERATING):
                raise PidaError(f"cannot load {files.name} as a translator: it is a {architecture}; name another")

    @property
    def identity(self) -> object:
        return self.files.identity, self.beam, self.question, self.settings.chat_template

    @cached_property
    def model(self) -> Any:
        return self.files.load_model("AutoModelForCausalLM", self.settings.device, widen=False)

    @cached_property
    def tokenizer(self) -> Any:
        tokenizer = self.files.load("AutoTokenizer")
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        tokenizer.padding_side = "left"  # each answer must follow its own prompt
        return tokenizer

    @property
    def chats(self) -> bool:
        return self.settings.chat_template and bool(self.tokenizer.chat_template)

    @cached_property
    def max_source_tokens(self) -> int:
        """The prompt, the source and its longest translation share the model's positions."""
        positions = getattr(self.files.config.get_text_config(), "max_position_embeddings", None) or 1 << 20
        room = positions - len(self._encode([""]).input_ids[0]) - max_output_tokens(0)
        if room < 30:
            raise PidaError(f"the prompt fills the {positions} positions of {self.files.name}; shorten it")
        return min(_MAX_SOURCE_TOKENS, room // 3)

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer.tokenize(text))

    def __call__(self, texts: list[str]) -> list[str]:
        inputs = self._encode(texts).to(self.model.device)
        limits = [max_output_tokens(self.count_tokens(text)) for text in texts]
        outputs = self.model.generate(
            input_ids=inputs.input_ids,
            attention_mask=inputs.attention_mask,
            max_new_tokens=max(limits),
            num_beams=self.beam,
            num_return_sequences=1,
            do_sample=False,
            use_cache=True,  # training with gradient checkpoints saves a model with it off
            eos_token_id=self._end_tokens(),
            pad_token_id=self.tokenizer.pad_token_id,
        )
        rows = outputs[:, inputs.input_ids.shape[1] :].tolist()
        kept = [row[:limit] for row, limit in zip(rows, limits, strict=True)]
        answers = [without_thoughts(answer) for answer in self.tokenizer.batch_decode(kept, skip_special_tokens=True)]
        # With no turn to end, a model goes on to write further examples.
        return answers if self.chats else [answer.strip().partition("\n")[0] for answer in answers]

    def _encode(self, texts: list[str]) -> Any:
        conversations = [conversation(self.settings, text) for text in texts]
        if self.chats:
            with loading(f"the chat template of {self.files.name}"):
                prompts = self.tokenizer.apply_chat_template(
                    conversations, tokenize=False, add_generation_prompt=True, enable_thinking=False
                )
        else:
            prompts = ["\n".join(turn["content"] for turn in turns) for turns in conversations]
        # A template writes the start token itself.
        return self.tokenizer(prompts, add_special_tokens=not self.chats, padding=True, return_tensors="pt")

    def _end_tokens(self) -> list[int]:
        """A base model that was taught to chat ends its turn with a token that its own config lacks."""
        own = self.model.generation_config.eos_token_id
        tokens = [*(own if isinstance(own, list) else [own]), self.tokenizer.eos_token_id]
        return [token for token in dict.fromkeys(tokens) if token is not None]
