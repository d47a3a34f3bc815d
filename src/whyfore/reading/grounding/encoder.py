"""Sentence embeddings, from a small model run by ONNX Runtime."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyfore.common import progress
from whyfore.common.errors import WhyforeError

MODEL = "Xenova/all-MiniLM-L6-v2"
_FILES = ("tokenizer.json", "onnx/model.onnx")
_BATCH = 128
_MOST_TOKENS = 48
_MOST_REMEMBERED = 50_000
_remembered: dict[str, NDArray[np.float32]] = {}


class EmbeddingsError(WhyforeError):
    """The extra is not installed, or its model cannot be fetched."""


def encode(texts: Sequence[str]) -> NDArray[np.float32]:
    """A unit vector for each text, as rows."""
    vectors = {text: vector for text in texts if (vector := _remembered.get(text)) is not None}
    fresh = sorted(set(texts) - vectors.keys(), key=lambda text: (len(text), text))  # like lengths need little padding
    for start in range(0, len(fresh), _BATCH):
        batch = fresh[start : start + _BATCH]
        vectors.update(zip(batch, _run(batch), strict=True))
    if len(_remembered) > _MOST_REMEMBERED:
        _remembered.clear()
    _remembered.update(vectors)
    return np.stack([vectors[text] for text in texts])


def _run(texts: list[str]) -> NDArray[np.float32]:
    tokenizer, session = _load()
    encodings = tokenizer.encode_batch(texts)
    ids = np.array([encoding.ids for encoding in encodings], dtype=np.int64)
    mask = np.array([encoding.attention_mask for encoding in encodings], dtype=np.int64)
    tokens = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})[0]
    pooled = np.einsum("btd,bt->bd", tokens, mask.astype(np.float32))
    return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), dtype=np.float32)


@cache
def _load() -> tuple[Any, Any]:
    try:
        import onnxruntime
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
        from tokenizers import Padding, Tokenizer, Truncation
    except ImportError as error:
        raise EmbeddingsError(
            "Embeddings need Python 3.14 and an extra. In Whyfore's clone, run: pip install '.[embeddings]'"
        ) from error
    paths = [try_to_load_from_cache(MODEL, name) for name in _FILES]
    if not all(isinstance(path, str) for path in paths):
        progress.note(f"Fetching the embedding model {MODEL} (90 MB). This happens once.")
        try:
            paths = [hf_hub_download(MODEL, name) for name in _FILES]
        except Exception as error:  # the hub's client raises the errors of whichever HTTP library it is built on
            raise EmbeddingsError(
                f"The embedding model {MODEL} could not be fetched. Check the connection, or turn embeddings off."
            ) from error
    tokenizer = Tokenizer.from_file(paths[0])
    tokenizer.padding, tokenizer.truncation = Padding(), Truncation(max_length=_MOST_TOKENS)
    return tokenizer.compile(), onnxruntime.InferenceSession(paths[1], providers=["CPUExecutionProvider"])
