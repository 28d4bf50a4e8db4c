"""Sparse models: the pool of terms, the solver, selection, validation, and the fitted model with its files."""

from percepcore.sparse.file import load_model, model_from_json, model_to_json, save_model
from percepcore.sparse.fit import fit_sparse
from percepcore.sparse.model import Model
from percepcore.sparse.validation import Verdict, validate_sparse
from percepcore.sparse.workbook import model_workbook

__all__ = [
    "Model",
    "Verdict",
    "fit_sparse",
    "load_model",
    "model_from_json",
    "model_to_json",
    "model_workbook",
    "save_model",
    "validate_sparse",
]
