"""Usage: to_gguf.py REPOSITORY OUTPUT

Fetches a small Llama or BERT model from Hugging Face and writes it in llama.cpp's format. conda-forge's llama.cpp comes
without its converter, which would need PyTorch.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from gguf.utility import SafetensorsLocal
from huggingface_hub import hf_hub_download

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


def as_floats(tensor):
    data = tensor.mmap_bytes()
    if tensor.dtype == "BF16":  # The upper half of a float32.
        data = data.view(np.uint16).astype(np.uint32) << 16
    return np.array(data.view(np.float32)).reshape(tensor.shape)


def interleaved(weights, heads):
    """Hugging Face rotates a head's first half against its second, and llama.cpp rotates neighbours."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def describe_llama(writer, config, folder, tokens):
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def describe_bert(writer, config, _folder, tokens):
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_tokenizer_model("bert")
    writer.add_token_type_count(config["type_vocab_size"])
    # WordPiece marks the pieces that continue a word, and llama.cpp those that begin one.
    writer.add_token_list(
        [t[2:] if t.startswith("##") else t if t.startswith("[") and t.endswith("]") else "▁" + t for t in tokens]
    )


def convert(repository, output):
    (folder,) = {Path(hf_hub_download(repository, name)).parent for name in FILES}
    config = json.loads((folder / "config.json").read_text("utf-8"))
    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    family = config["model_type"]

    writer = gguf.GGUFWriter(output, family)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    {"llama": describe_llama, "bert": describe_bert}[family](writer, config, folder, tokens)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[family.upper()], config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config.get("num_key_value_heads")}
    with SafetensorsLocal(folder / "model.safetensors") as tensors:
        for name, tensor in tensors.items():
            if name.startswith("pooler.") or name.endswith("position_ids"):
                continue
            weights = as_floats(tensor)
            if (layer := name.split(".")[-2]) in heads:
                weights = interleaved(weights, heads[layer])
            is_large = weights.ndim == 2 and not name.startswith("embeddings.")
            kind = gguf.GGMLQuantizationType.Q8_0 if is_large else gguf.GGMLQuantizationType.F32
            writer.add_tensor(names.get_name(name, (".weight", ".bias")), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*sys.argv[1:])
