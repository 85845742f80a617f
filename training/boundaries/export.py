"""The fine-tuned encoder becomes a quantized ONNX graph."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic

from subtopic.models.transformer import PADDING_ID, WINDOW_TOKENS
from training.boundaries.transformer_model import TokenEncoder

_RUNTIME_DOMAIN = "com.microsoft"


def export_encoder(encoder: TokenEncoder) -> bytes:
    """Return the encoder as an ONNX graph with int8 weights."""
    with TemporaryDirectory() as directory:
        path = Path(directory, "encoder.onnx")
        quantize_dynamic(
            _build_graph(encoder),
            path,
            per_channel=True,
            # Without VNNI instructions, the products of full 8-bit values saturate.
            reduce_range=True,
            extra_options={"DefaultTensorType": TensorProto.FLOAT},
            op_types_to_quantize=["MatMul", "Attention"],
        )
        return path.read_bytes()


def _convert_weight(weight: torch.Tensor) -> np.ndarray:
    return weight.detach().float().cpu().numpy()


def _build_graph(encoder: TokenEncoder) -> onnx.ModelProto:
    """Write the BERT encoder with ONNX Runtime's fused operators, for one window at a time.

    Written directly, the graph does not depend on an optimizer finding these patterns in a trace.
    """
    nodes, initializers = [], []
    bert, config = encoder.transformer, encoder.transformer.config

    def add_node(
        kind: str, *inputs: str | torch.Tensor | np.ndarray, name: str = "", **attributes: object
    ) -> str:
        name, input_names = name or f"{kind}_{len(nodes)}", []
        for value in inputs:
            input_names.append(value if isinstance(value, str) else f"weight_{len(initializers)}")
            if not isinstance(value, str):
                array = _convert_weight(value) if isinstance(value, torch.Tensor) else value
                initializers.append(numpy_helper.from_array(array, input_names[-1]))
        is_fused = kind in ("Attention", "BiasGelu", "SkipLayerNormalization")
        domain = _RUNTIME_DOMAIN if is_fused else None
        nodes.append(helper.make_node(kind, input_names, [name], name, domain=domain, **attributes))
        return name

    def add_residual(block: torch.nn.Module, hidden: str, residual: str) -> str:
        product, norm = add_node("MatMul", hidden, block.dense.weight.T), block.LayerNorm
        operands = (product, residual, norm.weight, norm.bias, block.dense.bias)
        return add_node("SkipLayerNormalization", *operands, epsilon=norm.eps)

    embeddings = bert.embeddings
    table = _convert_weight(embeddings.word_embeddings.weight)
    scales = np.abs(table).max(axis=1, keepdims=True) / 127
    rows = add_node("Gather", np.rint(table / scales).astype(np.int8), "windows")
    state = add_node(
        "Mul", add_node("Cast", rows, to=TensorProto.FLOAT), add_node("Gather", scales, "windows")
    )
    positions = (
        embeddings.position_embeddings.weight[:WINDOW_TOKENS]
        + embeddings.token_type_embeddings.weight[0]
    )
    state = add_node(
        "Add",
        state,
        add_node("Slice", positions, np.array([0]), add_node("Shape", "windows", start=1)),
    )
    norm = embeddings.LayerNorm
    state = add_node("LayerNormalization", state, norm.weight, norm.bias, epsilon=norm.eps)
    mask = add_node(
        "Cast", add_node("Greater", "windows", np.array(PADDING_ID)), to=TensorProto.INT32
    )
    for layer in bert.encoder.layer:
        projections = [getattr(layer.attention.self, name) for name in ("query", "key", "value")]
        weight = torch.cat([projection.weight for projection in projections]).T
        bias = torch.cat([projection.bias for projection in projections])
        attended = add_node(
            "Attention", state, weight, bias, mask, num_heads=config.num_attention_heads
        )
        state = add_residual(layer.attention.output, attended, state)
        dense = layer.intermediate.dense
        hidden = add_node("BiasGelu", add_node("MatMul", state, dense.weight.T), dense.bias)
        state = add_residual(layer.output, hidden, state)
    add_node("LayerNormalization", state, torch.ones(config.hidden_size), name="states")

    graph = helper.make_graph(
        nodes,
        "encoder",
        [helper.make_tensor_value_info("windows", TensorProto.INT64, [1, "tokens"])],
        [
            helper.make_tensor_value_info(
                "states", TensorProto.FLOAT, [1, "tokens", config.hidden_size]
            ),
        ],
        initializers,
    )
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10)
