"""Trains and scores one seed of a run."""

import platform
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from allennlp.models import Archive

from metaphor_allennlp.core.corpora.named import read_sentences, training_part
from metaphor_allennlp.core.evaluation import bootstrap, predictions, report, scores
from metaphor_allennlp.core.evaluation.gold import Word, read_words, scored_words
from metaphor_allennlp.core.evaluation.systems import PREDICTIONS
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.storage import format_stamp, write_json
from metaphor_allennlp.data import hub
from metaphor_allennlp.detection.engines import model_files
from metaphor_allennlp.detection.engines.fast import build_cache
from metaphor_allennlp.detection.engines.head_decoding import LOGITS, sigmoid
from metaphor_allennlp.experiments import configs, cross_validation, runs
from metaphor_allennlp.experiments.reproduction.results import FORMAT, Results, Run
from metaphor_allennlp.experiments.reproduction.token_sets import carried_over
from metaphor_allennlp.modules.token_embedders.frozen_encoder import FrozenEncoder
from metaphor_allennlp.predictors.word_predictions import predict_words
from metaphor_allennlp.shipping.packing import archives
from metaphor_allennlp.shipping.scores import value_scores
from metaphor_allennlp.shipping.scores.head_outputs import HeadOutputs

_THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7)


def complete(results: Results, workspace: Path, job: tuple[Run, int], gpu: int = -1) -> Path:
    """Goes on from what an earlier try left in `workspace`. Returns the result's file."""
    run, seed = job
    result = results.stored(run, seed)
    if result is None or not run.is_predicted_in(result):
        result = _predicted(results, workspace, run, seed, result or {}, gpu)
    for data, source in run.carry.items():
        words, marked = read_words(data), read_words(source)
        marks = predictions.read_labels(results.labels_path(run, seed, source), marked)
        labels = carried_over(marks, marked, words)
        predictions.write_labels(results.labels_path(run, seed, data), words, labels)
        result["scores"][data] = _scored(run, data, words, labels) | {"carried_from": source}
    write_json(results.path(run, seed), result | format_stamp(FORMAT))
    return results.path(run, seed)


def _predicted(
    results: Results, workspace: Path, run: Run, seed: int, kept: dict[str, Any], gpu: int
) -> dict[str, Any]:
    folder = workspace / f"{run.name}-seed{seed}"
    result: dict[str, Any] = {**format_stamp(FORMAT), "table": run.table, "run": run.name}
    result |= {"seed": seed, **run.recipe}
    device = torch.device("cpu" if gpu < 0 else gpu)
    result["machine"] = {
        "architecture": platform.machine() if gpu < 0 else torch.cuda.get_device_name(gpu),
        "precision": str(hub.choose_dtype("auto", device)).removeprefix("torch."),
    }

    def placed(config: configs.Config) -> configs.Config:
        on_gpu = {"trainer": config["trainer"] | {"cuda_device": gpu}} if gpu >= 0 else {}
        return configs.seeded(config, seed) | on_gpu

    if run.config is not None:
        result["metrics"] = _train(placed(run.config), run.folds, folder)
        if kept.get("metrics") != result["metrics"]:  # It was trained again, so it may differ.
            kept = {}

    result["scores"] = kept.get("scores", {})
    gold = {data: read_words(data) for data in run.score_on if data not in result["scores"]}
    predicted = None
    if run.folds is None and (run.score_on or run.probes or run.values):
        archive = archives.load(run.model or folder, cuda_index=gpu)
        for module in archive.model.modules():
            if isinstance(module, FrozenEncoder):  # The next run reads the same test sets.
                module.adds_to_cache = True
        result["probes"] = _probed(archive, run.probes)
        if run.threshold_on:
            result["threshold"] = kept.get("threshold") or _best_threshold(
                archive, run.threshold_on
            )
        heads, engine = run.heads, None
        if run.model and gpu < 0 and model_files.is_packed(run.model):
            engine = build_cache.packed_engine(run.model)
        if engine:  # It is scored as `detect` runs it.
            result["machine"]["precision"] = "int8"
            heads = dict.fromkeys(gold, LOGITS) | heads
        outputs = HeadOutputs(archive, engine)
        for name, data in run.values.items():
            path = results.labels_path(run, seed, name)
            found = kept.get("values", {}).get(name)
            found = found or value_scores.score(outputs, name, data, path)
            result.setdefault("values", {})[name] = found
        own = [word for data, words in gold.items() if data not in heads for word in words]
        predicted = iter(predict_words(archive, own))
    for data, words in gold.items():
        more: dict[str, Any] = {}
        if predicted is None:
            labels = predictions.read_labels(folder / PREDICTIONS, words)
        elif data in heads:
            labels, more = _labels(_judged_by(archive, outputs, heads[data], words), data, words)
        else:
            own_predictions = list(islice(predicted, len(words)))
            labels, more = _labels(own_predictions, data, words)
            if run.threshold_on:
                more["at_own_threshold"] = report.scored(words, labels)
                labels = _marks_at(result["threshold"]["value"], own_predictions)
        predictions.write_labels(results.labels_path(run, seed, data), words, labels)
        result["scores"][data] = _scored(run, data, words, labels) | more
    return result


def _train(config: configs.Config, folds: dict[str, Any] | None, folder: Path) -> dict[str, Any]:
    if folds is None:
        return runs.train_or_resume(config, folder)
    if "repeats" in folds:
        return cross_validation.repeated(config, folder, fold_seed=0, **folds)
    return cross_validation.cross_validate(config, folder, **folds)


def _judged_by(
    archive: Archive, outputs: HeadOutputs, head: str, words: list[Word]
) -> list[dict[str, Any]]:
    found, model = sigmoid(outputs(head, words)[:, 0]).tolist(), archive.model
    threshold = model._threshold if head == LOGITS else model.word_values[head].threshold
    return [{"score": score, "label": int(score >= threshold)} for score in found]


def _labels(found: list[Any], data: str, words: list[Word]) -> tuple[list[int], dict[str, Any]]:
    """Take the predicted labels, and on dev data alone the F1 at other thresholds."""
    tried = _THRESHOLDS if "/dev" in data else ()
    by_threshold = {str(threshold): _f1_at(threshold, found, words) for threshold in tried}
    return [each["label"] for each in found], {"f1_by_threshold": by_threshold}


def _best_threshold(archive: Archive, data: str) -> dict[str, Any]:
    """Choose the threshold with the highest F1 on the data, in steps of 0.05."""
    words = read_words(data)
    found = predict_words(archive, words)
    f1, threshold = max((_f1_at(step / 20, found, words), step / 20) for step in range(1, 20))
    return {"value": threshold, "chosen_on": data, "f1": f1}


def _marks_at(threshold: float, found: list[Any]) -> list[int]:
    return [int(each["score"] >= threshold) for each in found]


def _f1_at(threshold: float, found: list[Any], words: list[Word]) -> float:
    counts = bootstrap.counts_by_sentence(words, _marks_at(threshold, found))
    return scores.from_counts(*counts.sum(0).tolist())["f1"]


def _scored(run: Run, data: str, words: list[Word], labels: list[int]) -> dict[str, Any]:
    found = {"signature": report.signature(data, words), **report.scored(words, labels)}
    if "/dev" in data and data not in run.baselines:
        return found
    own = (run.config or {}).get("train_data_path") if training_part(data) else None
    train = run.baselines.get(data, own)
    return found | report.details(words, labels, read_sentences(train) if train else None)


def _probed(archive: Archive, probes: list[dict[str, str]]) -> list[dict[str, Any]]:
    split = [(tuple(probe["sentence"].split()), probe["target"]) for probe in probes]
    rows = [Sentence(words, (Target(words.index(target), None),)) for words, target in split]
    found = predict_words(archive, scored_words(rows))
    return [probe | prediction for probe, prediction in zip(probes, found, strict=True)]
