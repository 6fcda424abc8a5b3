"""An app of onnxruntime-genai's. Usage: genai.py MODEL_FOLDER. It prints the tokens and the text that it generates."""

import json
import sys
from pathlib import Path

import onnxruntime_genai as genai

model = genai.Model(sys.argv[1])
tokenizer = genai.Tokenizer(model)
settings = genai.GeneratorParams(model)
settings.set_search_options(max_length=60, do_sample=False)
generator = genai.Generator(model, settings)
generator.append_tokens(
    tokenizer.encode("<|im_start|>user\nWhat is the capital of France?<|im_end|>\n<|im_start|>assistant\n")
)
while not generator.is_done():
    generator.generate_next_token()
tokens = generator.get_sequence(0)
is_tenon = "libtenon" in Path("/proc/self/maps").read_text()
print(json.dumps({"tokens": tokens.tolist(), "text": tokenizer.decode(tokens), "is_tenon": is_tenon}))
