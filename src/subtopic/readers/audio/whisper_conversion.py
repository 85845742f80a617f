"""Convert a Whisper checkpoint from the Transformers layout to CTranslate2's.

CTranslate2's own converter needs PyTorch and Transformers, which are gigabytes to install.
"""

import json
import shutil
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec  # type: ignore[import-untyped]
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from subtopic._utils.arrays import Floats32

_SECONDS_PER_TIMESTAMP_TOKEN = 0.02

# CTranslate2's layer specifications are untyped.
type _Spec = Any
type _Weights = dict[str, Floats32]


def convert_checkpoint(checkpoint_directory: Path, output_directory: Path) -> None:
    """Write the model in `checkpoint_directory` to `output_directory`, with 8-bit weights."""
    config, generation = (
        json.loads((checkpoint_directory / name).read_bytes())
        for name in ("config.json", "generation_config.json")
    )
    layer_count, head_count = config["decoder_layers"], config["decoder_attention_heads"]
    spec = WhisperSpec(
        config["encoder_layers"], config["encoder_attention_heads"], layer_count, head_count
    )
    _set_weights(spec, load_file(checkpoint_directory / "model.safetensors"))
    spec.register_vocabulary(_read_vocabulary(checkpoint_directory, config["vocab_size"]))
    spec.config.suppress_ids = generation.get("suppress_tokens", [])
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens", [])
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads") or list(
        product(range(layer_count // 2, layer_count), range(head_count))
    )
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(output_directory))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(checkpoint_directory / name, output_directory / name)


def _read_vocabulary(checkpoint_directory: Path, size: int) -> list[str]:
    ids = Tokenizer.from_file(str(checkpoint_directory / "tokenizer.json")).get_vocab()
    # Some tokenizers leave out the timestamp tokens, which come last.
    times = (index * _SECONDS_PER_TIMESTAMP_TOKEN for index in range(size - len(ids)))
    return [*sorted(ids, key=ids.__getitem__), *(f"<|{time:.2f}|>" for time in times)]


def _set_weights(spec: _Spec, weights: _Weights) -> None:
    for name in ("conv1", "conv2"):
        _set_linear(getattr(spec.encoder, name), weights, f"model.encoder.{name}")
    embeddings = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = embeddings
    spec.decoder.projection.weight = weights.get("proj_out.weight", embeddings)
    for stack, prefix in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        stack.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"]
        _set_layer_norm(stack.layer_norm, weights, f"{prefix}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{prefix}.layers.{index}"
            _set_attention(layer.self_attention, weights, f"{name}.self_attn", ["qkv"])
            if stack is spec.decoder:
                _set_attention(layer.attention, weights, f"{name}.encoder_attn", ["q", "kv"])
            _set_linear(layer.ffn.linear_0, weights, f"{name}.fc1")
            _set_linear(layer.ffn.linear_1, weights, f"{name}.fc2")
            _set_layer_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")


def _set_attention(spec: _Spec, weights: _Weights, name: str, fused_groups: list[str]) -> None:
    for linear, group in zip(spec.linear, [*fused_groups, ["out"]], strict=True):
        _set_linear(linear, weights, *(f"{name}.{projection}_proj" for projection in group))
    _set_layer_norm(spec.layer_norm, weights, f"{name}_layer_norm")


def _set_linear(spec: _Spec, weights: _Weights, *names: str) -> None:
    """Fuse the layers `names` into one. Whisper's key projections have no bias."""
    matrices = [weights.pop(f"{name}.weight") for name in names]
    zeros = np.zeros(len(matrices[0]), matrices[0].dtype)
    spec.weight = np.concat(matrices)
    spec.bias = np.concat([weights.get(f"{name}.bias", zeros) for name in names])


def _set_layer_norm(spec: _Spec, weights: _Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
