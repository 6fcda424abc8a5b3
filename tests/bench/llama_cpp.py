"""llama.cpp as a peer, through its Node package, with SmolLM2 in Q4_0."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import gguf
import onnx
from numpy.typing import NDArray

from tools.model_cache import folder_of, model_path

PACKAGES = ["node-llama-cpp@3.22.3", "@node-llama-cpp/linux-x64@3.22.3"]


def write_gguf(file: Path) -> None:
    """From the f32 model. Every matrix is in Q4_0, as every one of the 4-bit ONNX model has 4 bits."""
    folder = folder_of("smollm2")
    weights = {
        each.name: onnx.numpy_helper.to_array(each) for each in onnx.load(model_path("smollm2")).graph.initializer
    }
    sizes = json.loads((folder / "genai_config.json").read_text())["model"]["decoder"]
    heads, shared, size = sizes["num_attention_heads"], sizes["num_key_value_heads"], sizes["head_size"]
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_context_length(len(weights["cos_cache"]))
    writer.add_embedding_length(sizes["hidden_size"])
    writer.add_block_count(sizes["num_hidden_layers"])
    writer.add_feed_forward_length(weights["model.layers.0.mlp.up_proj.MatMul.weight"].shape[1])
    writer.add_head_count(heads)
    writer.add_head_count_kv(shared)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_rope_freq_base(1e5)
    words = json.loads((folder / "tokenizer.json").read_text())["model"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(words["vocab"], key=words["vocab"].get))
    writer.add_token_merges([" ".join(pair) for pair in words["merges"]])

    def add(name: str, rows: NDArray[Any]) -> None:
        kind = gguf.GGMLQuantizationType.Q4_0 if rows.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(f"{name}.weight", gguf.quantize(rows.copy(), kind), raw_dtype=kind)

    def paired(rows: NDArray[Any]) -> NDArray[Any]:
        """llama.cpp turns neighbours, and not a head's two halves."""
        return rows.reshape(-1, 2, size // 2, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)

    add("token_embd", weights["lm_head.MatMul.weight"].T)
    add("output_norm", next(value for name, value in weights.items() if "final_norm" in name))
    for layer in range(sizes["num_hidden_layers"]):
        own = {name.split(".", 3)[3]: value.T for name, value in weights.items() if f"layers.{layer}." in name}
        both, keys, values = own["attn.qkv_proj.MatMul.weight"], heads * size, (heads + shared) * size
        parts = {"attn_q": paired(both[:keys]), "attn_k": paired(both[keys:values]), "attn_v": both[values:]}
        parts |= {"attn_norm": own["input_layernorm.weight"], "ffn_norm": own["post_attention_layernorm.weight"]}
        parts |= {f"ffn_{part}": own[f"mlp.{part}_proj.MatMul.weight"] for part in ("gate", "up", "down")}
        for name, rows in (parts | {"attn_output": own["attn.o_proj.MatMul.weight"]}).items():
            add(f"blk.{layer}.{name}", rows)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


class LlamaCpp:
    def __init__(self, folder: Path, threads: int, capacity: int) -> None:
        file = folder / "smollm2-q4_0.gguf"
        if not file.exists():
            install = ["npm", "install", "--silent", "--ignore-scripts", "--omit=optional", "--prefix", str(folder)]
            subprocess.run([*install, *PACKAGES], check=True)
            write_gguf(file.with_suffix(".part"))
            file.with_suffix(".part").rename(file)
        command = [
            "node",
            shutil.copy(Path(__file__).with_suffix(".mjs"), folder),
            str(file),
            str(threads),
            str(capacity),
        ]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def decode(self, length: int, prompt: list[int], count: int) -> tuple[list[int], list[float]]:
        assert self.process.stdin
        assert self.process.stdout
        print(json.dumps({"length": length, "prompt": prompt, "count": count}), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        return reply["tokens"], reply["seconds"]

    def close(self) -> None:
        self.process.communicate()
