"""Real inputs: sentences, photos, pages and speech."""

import functools
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SENTENCES = [
    "The cat sat on the windowsill and watched the rain.",
    "A kitten was looking out of the window at the wet street.",
    "Interest rates rose by a quarter of a point on Thursday.",
    "Cut the tenon a little thick, then pare it until it slides into the mortise by hand.",
    "Yes.",
]
# "The cat sat on the window and watched the rain.", for a Piper voice.
PHONEMES = (
    "\u00f0\u0259 k\u02c8\u00e6t s\u02c8\u00e6t \u0251\u02d0n\u00f0\u0259 w\u02c8\u026ando\u028a "
    "\u00e6nd w\u02c8\u0251\u02d0t\u0283t \u00f0\u0259 \u0279\u02c8e\u026an."
)
VOICE = ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx")
TEXT_INPUTS = ["input_ids", "attention_mask", "token_type_ids"]


def save_sentences(repository: str, folder: Path) -> None:
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(repository, "tokenizer.json"))
    tokenizer.enable_padding()
    tokenizer.enable_truncation(128)
    batches = {"one": SENTENCES[:1], "all": SENTENCES, "short": SENTENCES[4:] * 2, "bench": [" ".join(SENTENCES * 3)]}
    for label, texts in batches.items():
        encodings = tokenizer.encode_batch(texts)
        fields = np.array([[each.ids, each.attention_mask, each.type_ids] for each in encodings], dtype=np.int64)
        np.savez(folder / label, allow_pickle=False, **{name: fields[:, i] for i, name in enumerate(TEXT_INPUTS)})


def photo(file: str, side: int) -> NDArray[np.float32]:
    """One of the two CC BY 2.0 photos that scikit-learn ships: flower.jpg, or china.jpg of a pagoda."""
    from sklearn.datasets import load_sample_image
    from torchvision.transforms import functional as transforms

    image = transforms.to_tensor(load_sample_image(file).copy())
    image = transforms.center_crop(transforms.resize(image, [side]), [side, side])
    return np.asarray(transforms.normalize(image, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]))


def page(height: int, width: int) -> NDArray[np.float32]:
    """A batch of one picture of black text on white, from 0 to 1."""
    from PIL import Image, ImageDraw

    image = Image.new("RGB", (width, height), "white")
    ImageDraw.Draw(image).multiline_text((4, 4), "\n".join(SENTENCES * 2), "black", font_size=32, spacing=32)
    return np.ascontiguousarray(np.asarray(image, np.float32).transpose(2, 0, 1)[None] / 255)


def save_photos(folder: Path, odd_side: int = 161) -> None:
    np.savez(folder / "bench", image=photo("flower.jpg", 224)[None])
    np.savez(folder / "both", image=np.stack([photo("flower.jpg", 224), photo("china.jpg", 224)]))
    np.savez(folder / "odd", image=photo("china.jpg", odd_side)[None])


def voice_inputs(phonemes: str) -> dict[str, Any]:
    """With no noise, so that the voice says the same each time."""
    from huggingface_hub import hf_hub_download

    table = json.loads(Path(hf_hub_download(VOICE[0], VOICE[1] + ".json")).read_text())["phoneme_id_map"]
    ids = [each for phoneme in "^" + phonemes for each in table[phoneme] + table["_"]] + table["$"]
    return {"input": np.array([ids]), "input_lengths": np.array([len(ids)]), "scales": np.array([0, 1, 0], "f")}


@functools.cache
def speech() -> NDArray[np.float32]:
    """A second of silence and then PHONEMES at 16 kHz, as ONNX Runtime has the Piper voice say them."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from scipy.signal import resample_poly

    sound = onnxruntime.InferenceSession(hf_hub_download(*VOICE)).run(None, voice_inputs(PHONEMES))[0].ravel()
    return np.concatenate([np.zeros(16000), resample_poly(sound, 320, 441)]).astype(np.float32)
