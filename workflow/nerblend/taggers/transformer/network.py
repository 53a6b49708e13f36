"""The PyTorch side: load a model without running its author's code, train it and apply it."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers
import torch
import transformers

from nerblend.archive import State
from nerblend.corpus import Integers
from nerblend.errors import InputError
from nerblend.progress import progress
from nerblend.taggers.transformer.pieces import IGNORED

WARM_UP = 0.1  # the share of the steps over which the learning rate rises
WEIGHT_DECAY = 0.01
LONGEST_WINDOW = 512
PIECES_IN_A_BATCH = 4096  # when tagging

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Network:
    model: Any
    tokenizer: tokenizers.Tokenizer

    def __post_init__(self) -> None:
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a text is text

    @classmethod
    def pretrained(
        cls, name: str, revision: str, lowercase: bool | None, labels: Sequence[str] | None
    ) -> "Network":
        """From the hub or a folder. Given `labels`, the model gets a new output layer for them."""
        source: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
        casing = {} if lowercase is None else {"do_lower_case": lowercase}
        try:
            with _quietly():
                values, _ = transformers.PretrainedConfig.get_config_dict(name, revision=revision)
                if labels is not None:
                    values |= {"id2label": dict(enumerate(labels)), "label2id": None}
                    values.pop("num_labels", None)
                config = _config(values)
                model, loading = _class_of(config).from_pretrained(
                    name,
                    config=config,
                    revision=revision,
                    dtype=torch.float32,
                    weights_only=True,
                    ignore_mismatched_sizes=labels is not None,
                    output_loading_info=True,
                )
                tokenizer = transformers.AutoTokenizer.from_pretrained(
                    name, config=config, **source, **casing
                ).backend_tokenizer
        except Exception as error:  # the hub, PyTorch and the tokenizers each have their own
            place = "folder" if Path(name).is_dir() else "name"
            raise InputError(
                f"no model could be loaded from this {place} ({str(error).strip()}) "
                "Give a model's name on the Hugging Face hub, or a folder from `save_pretrained`.",
                name,
            ) from error
        if tokenizer.get_vocab_size(with_added_tokens=False) <= len(
            tokenizer.get_added_tokens_decoder()
        ):
            raise InputError("the model has no vocabulary; save its tokenizer beside it.", name)
        if labels is None and loading["missing_keys"]:
            raise InputError(
                "this model was not trained to tag entities; set `fine_tune: true`.", name
            )
        if labels is not None and not loading["missing_keys"]:
            model.classifier.reset_parameters()  # it was trained for other labels
        return cls(model, tokenizer)

    @property
    def labels(self) -> list[str]:
        config = self.model.config
        return [str(config.id2label[number]) for number in range(config.num_labels)]

    def room(self, window: int | None) -> int:
        """How many pieces of text fit in a window, beside the special ones."""
        # RoBERTa and its kin keep two positions for padding.
        positions = getattr(self.model.config, "max_position_embeddings", LONGEST_WINDOW)
        embeddings = getattr(self.model.base_model, "embeddings", None)
        positions -= getattr(embeddings, "padding_idx", -1) + 1
        return min(window or LONGEST_WINDOW, positions) - sum(map(len, self._special()))

    def _special(self) -> tuple[list[int], list[int]]:
        """The pieces that go before and after a text."""
        probe = self.tokenizer.encode("a")
        own = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        return probe.ids[: own[0]], probe.ids[own[-1] + 1 :]

    def _logits(self, batch: Sequence[Integers]) -> torch.Tensor:
        """As [window, piece, label], without the special pieces that open a window."""
        before, after = self._special()
        rows = [torch.tensor([*before, *ids.tolist(), *after]) for ids in batch]
        ids = _padded(rows, self.model.config.pad_token_id or 0).to(self.model.device)
        mask = _padded([torch.ones_like(row) for row in rows], 0).to(self.model.device)
        logits = self.model(input_ids=ids, attention_mask=mask).logits
        return logits[:, len(before) : logits.shape[1] - len(after)]

    def train(
        self, examples: Sequence[tuple[Integers, Integers]], epochs: int, size: int, rate: float
    ) -> None:
        """`examples` are windows of pieces with their labels, and `size` of them make a batch."""
        steps = epochs * -(-len(examples) // size)
        optimiser = torch.optim.AdamW(
            self.model.parameters(), rate, weight_decay=WEIGHT_DECAY, fused=True
        )
        schedule = transformers.get_linear_schedule_with_warmup(
            optimiser, int(WARM_UP * steps), steps
        )
        self.model.train()
        with progress("Fine-tuning:", steps) as update:
            for epoch in range(1, epochs + 1):
                for chosen in torch.randperm(len(examples)).split(size):
                    ids, labels = zip(*(examples[i] for i in chosen.tolist()), strict=True)
                    logits = self._logits(ids)
                    right = _padded(list(map(torch.from_numpy, labels)), IGNORED).to(logits.device)
                    loss = torch.nn.functional.cross_entropy(
                        logits.flatten(0, 1), right.flatten(), ignore_index=IGNORED
                    )
                    if not loss.isfinite():
                        raise InputError("fine-tuning diverged; lower the `learning_rate`.")
                    loss.backward()
                    torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
                    optimiser.step()
                    schedule.step()
                    optimiser.zero_grad()
                    note = f"epoch {epoch} of {epochs}, loss {loss.item():.3f}"
                    update(schedule.last_epoch, note)

    def best_labels(self, windows: Sequence[Integers]) -> list[tuple[Integers, np.ndarray]]:
        """For each window, its pieces' most probable labels and their probabilities."""
        self.model.eval()
        waiting = sorted(range(len(windows)), key=lambda number: len(windows[number]))
        found = {}
        with torch.inference_mode(), progress("Tagging:", len(windows)) as update:
            while waiting:
                size = max(PIECES_IN_A_BATCH // len(windows[waiting[-1]]), 1)
                batch, waiting[-size:] = waiting[-size:], []
                best = self._logits([windows[number] for number in batch]).softmax(2).cpu().max(2)
                for row, number in enumerate(batch):
                    found[number] = best.indices[row].numpy(), best.values[row].numpy()
                update(len(found), "")
        return [found[number] for number in range(len(windows))]

    def state(self) -> State:
        values = {
            "config": _without_code(json.loads(self.model.config.to_json_string(use_diff=False))),
            "tokenizer": self.tokenizer.to_str(),
        }
        return State(values, {k: v.cpu().numpy() for k, v in self.model.state_dict().items()})

    @classmethod
    def restore(cls, state: State) -> "Network":
        """Raises ValueError, before any weight is allocated, if the parts do not fit together."""
        values = state.values["config"]
        counts = (v for k, v in values.items() if "layer" in k and type(v) is int)
        if "num_labels" in values or any(count > len(state.arrays) for count in counts):
            raise ValueError("it has fewer weights than layers")
        try:
            with _quietly():
                config = _config(values)
                with torch.device("meta"):
                    outline = _class_of(config)(config)
                shapes = {name: tuple(each.shape) for name, each in outline.state_dict().items()}
                if shapes != {name: each.shape for name, each in state.arrays.items()}:
                    raise ValueError("its weights do not fit its architecture")
                state.reserve(sum(each.nbytes for each in outline.buffers()))
                weights = {name: torch.from_numpy(each) for name, each in state.arrays.items()}
                model = _class_of(config).from_pretrained(
                    None, config=config, state_dict=weights, dtype=torch.float32
                )
                network = cls(model, tokenizers.Tokenizer.from_str(state.values["tokenizer"]))
                largest = max(network.tokenizer.get_vocab().values())
                network._logits([np.array([largest])])
        except Exception as error:
            raise ValueError(error) from error
        return network


@contextmanager
def running(threads: int, seed: int) -> Iterator[None]:
    """Use these threads and random numbers, and leave the caller's as they were."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            yield
    except torch.OutOfMemoryError as error:
        raise InputError("the GPU ran out of memory; lower `batch_size` or `window`.") from error
    finally:
        torch.set_num_threads(before)


def device(use_gpu: bool) -> torch.device:
    found = torch.accelerator.current_accelerator(check_available=True) if use_gpu else None
    log.info("The model runs on: %s.", found or "cpu")
    return found or torch.device("cpu")


def _without_code(values: Mapping[str, Any]) -> dict[str, Any]:
    """Without the keys by which a config names code or files: kernels, classes, quantisers."""
    return {
        key: _without_code(value) if isinstance(value, dict) and "label" not in key else value
        for key, value in values.items()
        if not key.startswith("_")
        and not key.endswith("implementation")
        and key not in ("auto_map", "custom_pipelines", "quantization_config")
        and key != "transformers_weights"
    }


def _config(values: Mapping[str, Any]) -> Any:
    kind = values.get("model_type")
    if kind not in transformers.CONFIG_MAPPING:
        raise ValueError(
            f"its model_type, {kind}, is not built into transformers, and no model's own code is "
            "run here; use a tagger of the kind `command` for that."
            if values
            else "there is no config.json."
        )
    return transformers.CONFIG_MAPPING[kind].from_dict(_without_code(values))


def _class_of(config: Any) -> Any:
    classes = transformers.MODEL_FOR_TOKEN_CLASSIFICATION_MAPPING
    if type(config) not in classes:
        raise ValueError(f"models of the type {config.model_type} cannot label tokens.")
    return classes[type(config)]


def _padded(rows: list[torch.Tensor], value: int) -> torch.Tensor:
    return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=value)


@contextmanager
def _quietly() -> Iterator[None]:
    """Silence the report on a new output layer, which is expected here."""
    before = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        yield
    finally:
        transformers.logging.set_verbosity(before)
