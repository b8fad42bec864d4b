"""Turn BERT safetensors into an int8 CTranslate2 model, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors.numpy import load_file


def convert(original: Path, target: Path) -> None:
    config = json.loads((original / "config.json").read_bytes())
    tensors = load_file(original / "model.safetensors")

    def fill_linear(spec: Any, *names: str) -> None:  # noqa: ANN401
        spec.weight = np.concatenate([tensors[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([tensors[f"{name}.bias"] for name in names])

    def fill_norm(spec: Any, name: str) -> None:  # noqa: ANN401
        spec.gamma = tensors[f"{name}.LayerNorm.weight"]
        spec.beta = tensors[f"{name}.LayerNorm.bias"]

    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = tensors["embeddings.word_embeddings.weight"]
    # Every input has token type 0, so that embedding folds into the positions.
    encoder.position_encodings.encodings = (
        tensors["embeddings.position_embeddings.weight"]
        + tensors["embeddings.token_type_embeddings.weight"][0]
    )
    fill_norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        name = f"encoder.layer.{number}"
        projections = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        fill_linear(layer.self_attention.linear[0], *projections)
        fill_linear(layer.self_attention.linear[1], f"{name}.attention.output.dense")
        fill_norm(layer.self_attention.layer_norm, f"{name}.attention.output")
        fill_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        fill_linear(layer.ffn.linear_1, f"{name}.output.dense")
        fill_norm(layer.ffn.layer_norm, f"{name}.output")

    model = transformer_spec.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    # The model is fed ids, so the vocabulary only has to be the right length.
    model.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    model.config.unk_token = "3"
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    shutil.copyfile(original / "tokenizer.json", target / "tokenizer.json")
