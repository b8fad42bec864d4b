"""OpenAI's own whisper-tiny as a CTranslate2 model, converted without torch."""

import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

FILES = ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"]


def converted(models, repository="openai/whisper-tiny"):
    target = models / f"test-{repository.partition('/')[2]}"
    if not target.is_dir():
        models.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=models) as scratch:
            original, draft = Path(scratch, "original"), Path(scratch, "draft")
            snapshot_download(repository, allow_patterns=FILES, local_dir=original)
            draft.mkdir()
            convert(original, draft)
            draft.rename(target)
    return target


def convert(original, target):
    config, generation, tokenizer = (json.loads((original / one).read_bytes()) for one in FILES[:3])
    tensors = {
        name.removeprefix("model."): one for name, one in load_file(original / FILES[3]).items()
    }

    def linear(spec, *names):
        weights = [tensors[f"{name}.weight"] for name in names]
        spec.weight = np.concatenate(weights)
        unbiased = np.zeros(len(weights[0]), np.float32)
        spec.bias = np.concatenate([tensors.get(f"{name}.bias", unbiased) for name in names])

    def norm(spec, name):
        spec.gamma, spec.beta = tensors[f"{name}.weight"], tensors[f"{name}.bias"]

    def attention(spec, name, *groups):
        for part, group in zip(spec.linear, [*groups, ["out"]], strict=True):
            linear(part, *(f"{name}.{one}_proj" for one in group))
        norm(spec.layer_norm, f"{name}_layer_norm")

    sizes = [
        config[f"{side}_{what}"]
        for side in ("encoder", "decoder")
        for what in ("layers", "attention_heads")
    ]
    model = WhisperSpec(*sizes)
    for side in ("encoder", "decoder"):
        stack = getattr(model, side)
        stack.position_encodings.encodings = tensors[f"{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "qkv")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
    linear(model.encoder.conv1, "encoder.conv1")
    linear(model.encoder.conv2, "encoder.conv2")
    embeddings = tensors["decoder.embed_tokens.weight"]
    model.decoder.embeddings.weight = model.decoder.projection.weight = embeddings

    ids = tokenizer["model"]["vocab"] | {
        one["content"]: one["id"] for one in tokenizer["added_tokens"]
    }
    words = sorted(ids, key=ids.get)
    model.register_vocabulary(
        words + [f"<|{0.02 * at:.2f}|>" for at in range(len(embeddings) - len(words))]
    )
    model.config.suppress_ids = generation["suppress_tokens"]
    model.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    model.config.alignment_heads = generation["alignment_heads"]
    model.config.lang_ids = sorted(generation["lang_to_id"].values())
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    shutil.copyfile(original / "tokenizer.json", target / "tokenizer.json")
