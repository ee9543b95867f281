"""A benchmark for published ECG methods: claimed, beside reproduced, beside patient-wise."""

# Lazy, so that `--help` starts at once.
lazy from ecgrepro.api import check, evaluate, load_dataset, load_split, score, write_template
lazy from ecgrepro.config.settings import Search, Settings
lazy from ecgrepro.data.dataset import Dataset, Record
lazy from ecgrepro.data.reader import Reader
lazy from ecgrepro.errors import UserError
lazy from ecgrepro.method import Recording
lazy from ecgrepro.prediction_api import predict, predict_folder
lazy from ecgrepro.results.format import Result
lazy from ecgrepro.results_api import compare, load_results, results_frame
lazy from ecgrepro.tasks.folds import Fold
lazy from ecgrepro.tasks.protocol import Protocol, Split, load_protocol

__all__ = [
    "Dataset",
    "Fold",
    "Protocol",
    "Reader",
    "Record",
    "Recording",
    "Result",
    "Search",
    "Settings",
    "Split",
    "UserError",
    "check",
    "compare",
    "evaluate",
    "load_dataset",
    "load_protocol",
    "load_results",
    "load_split",
    "predict",
    "predict_folder",
    "results_frame",
    "score",
    "write_template",
]
