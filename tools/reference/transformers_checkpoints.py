"""Saves randomly initialised checkpoints with Transformers and PyTorch.

large FOLDER: one of BERT-large's shape.
small FOLDER: a small one of each family, and one BERT's weights in each form that PyTorch writes.
sentences FOLDER: a small sentence-transformers model with every module that is read.
"""

import shutil
import sys
from pathlib import Path

import torch
import transformers
from huggingface_hub import hf_hub_download

SMALL = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "max_position_embeddings": 130,
    "initializer_range": 0.2,
}
WORD_PIECE = ("distilbert/distilbert-base-uncased", 30522, ["vocab.txt"])
BYTE_LEVEL = ("FacebookAI/roberta-base", 50265, ["vocab.json", "merges.txt"])
MODERN = ("answerdotai/ModernBERT-base", 50368, ["tokenizer.json"])
FAMILIES = {
    "bert": (WORD_PIECE, {}),
    "distilbert": (WORD_PIECE, {"hidden_dim": 48}),
    "electra": (WORD_PIECE, {"embedding_size": 16}),
    "roberta": (BYTE_LEVEL, {"type_vocab_size": 1}),
    "longformer": (BYTE_LEVEL, {"attention_window": [4, 8, 4]}),
    "mpnet": (("sentence-transformers/all-mpnet-base-v2", 30527, ["vocab.txt"]), {}),
    "modernbert": (MODERN, {"local_attention": 8, "global_attn_every_n_layers": 2}),
    "modernbert-biased": (
        MODERN,
        {
            "local_attention": 8,
            "classifier_pooling": "mean",
            **{f"{part}_bias": True for part in ["attention", "mlp", "norm", "classifier"]},
        },
    ),
    "albert": (
        ("albert/albert-base-v2", 30000, ["spiece.model"]),
        {"embedding_size": 16, "num_hidden_groups": 2},
    ),
}


def save(family, folder, settings):
    (source, size, files), own = FAMILIES[family]
    config = transformers.AutoConfig.for_model(family.split("-")[0], vocab_size=size, **settings, **own)
    model = transformers.AutoModelForMaskedLM.from_config(config)
    with torch.no_grad():
        for weight in model.parameters():
            if weight.dim() == 1:
                weight += 0.1 * torch.randn_like(weight)
    model.save_pretrained(folder)
    for file in files:
        shutil.copyfile(hf_hub_download(source, file), folder / file)
    return model


def save_forms(model, root):
    weights = model.state_dict()
    old_names = {
        name.removeprefix("bert.")
        .replace("Norm.weight", "Norm.gamma")
        .replace("Norm.bias", "Norm.beta"): weight
        for name, weight in weights.items()
    }
    by_column = {name: weight.t().contiguous().t() for name, weight in weights.items()}
    forms = {
        "zip": (weights, True),
        "legacy": ({**old_names, "embeddings.position_ids": torch.arange(130).expand(1, -1)}, False),
        "transposed": (by_column, False),
        "float16": ({name: weight.half() for name, weight in weights.items()}, True),
        "bfloat16": ({name: weight.bfloat16() for name, weight in weights.items()}, True),
        "module": (model, True),
    }
    for name, (content, as_zip) in forms.items():
        shutil.copytree(root / "bert", root / name, ignore=shutil.ignore_patterns("*.safetensors"))
        torch.save(content, root / name / "pytorch_model.bin", _use_new_zipfile_serialization=as_zip)
    shutil.copytree(root / "bert", root / "shards", ignore=shutil.ignore_patterns("*.safetensors"))
    model.save_pretrained(root / "shards", max_shard_size="30KB")


def save_sentence_model(root):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules

    save("roberta", root / "plain", SMALL)
    stack = [
        modules.Transformer(str(root / "plain"), max_seq_length=12),
        modules.Pooling(32, ["max", "cls", "mean_sqrt_len_tokens", "mean"]),
        modules.Dense(128, 24),
        modules.Normalize(),
        modules.Dense(24, 10, bias=False, activation_function=torch.nn.Identity()),
    ]
    model = SentenceTransformer(modules=stack, prompts={"query": "Query: "}, default_prompt_name="query")
    model.save(str(root / "stacked"), create_model_card=False)


torch.manual_seed(1)
root = Path(sys.argv[2])
if sys.argv[1] == "large":
    save(
        "bert",
        root,
        {"hidden_size": 1024, "intermediate_size": 4096, "num_hidden_layers": 24, "num_attention_heads": 16},
    )
elif sys.argv[1] == "sentences":
    save_sentence_model(root)
else:
    models = {family: save(family, root / family, SMALL) for family in FAMILIES}
    save_forms(models["bert"], root)
print("null")
