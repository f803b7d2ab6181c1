"""Fitting a classifier: logistic regression by AdaGrad, with dropout and averaged weights."""

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Bools, Floats, where
from bilstm_parser.tokenizer.classifier import Classifier, Templates

_BATCH = 256
_EPOCHS = 8
_LEAST_UPDATES = 400  # little data gets more epochs, up to five times as many
_RATE = 0.12
_DROPOUT = 0.1
_DAMPING = 0.3
_NEGLIGIBLE_ERROR = 0.002
_LARGEST_WEIGHT = 127


ExampleSlots = NDArray[np.int32]  # [example, template]


def fit_classifier(
    templates: Templates, examples: ExampleSlots, answers: Bools, slot_count: int
) -> Classifier:
    """If there is nothing to learn, it always answers no."""
    weights = _fit_weights(examples, answers, slot_count)
    if not weights.any():
        return Classifier(templates, np.zeros(1, np.int8))
    scale = _LARGEST_WEIGHT / np.abs(weights).max()
    return Classifier(templates, np.rint(weights * scale).astype(np.int8))


def _fit_weights(examples: ExampleSlots, answers: Bools, slot_count: int) -> Floats:
    weights, gradient, average = np.zeros((3, slot_count), np.float32)
    if not len(answers):
        return weights
    squares = np.full(slot_count, _DAMPING, np.float32)
    random = np.random.default_rng(0)
    batches = -(-len(answers) // _BATCH)
    epochs = max(_EPOCHS, min(_LEAST_UPDATES // batches, 5 * _EPOCHS))
    # Drawing a mask for each example would cost as much as the rest.
    masks = random.random((16 * _BATCH, examples.shape[1])) >= _DROPOUT
    masks = (masks / (1 - _DROPOUT)).astype(np.float32)
    for epoch in range(epochs):
        for batch in np.array_split(random.permutation(len(answers)), batches):
            slots = examples.take(batch, axis=0)
            first_mask = random.integers(len(masks) - len(batch))
            kept = masks[first_mask : first_mask + len(batch)]
            scores = np.einsum("et,et->e", weights.take(slots), kept)
            # This is the logistic function, in a form that cannot overflow.
            errors = (1 + np.tanh(scores / 2)) / 2 - answers[batch]
            wrong = where(np.abs(errors) > _NEGLIGIBLE_ERROR)
            touched = slots[wrong].ravel().astype(np.intp)
            np.add.at(gradient, touched, (errors[wrong, None] * kept[wrong]).ravel())
            # A slot that is touched twice is assigned the same value twice.
            step = gradient[touched]
            gradient[touched] = 0
            squares[touched] = total = squares[touched] + step * step
            weights[touched] -= _RATE * step / np.sqrt(total)
        if epoch >= epochs // 2:
            average += weights
    average /= epochs - epochs // 2
    return average
