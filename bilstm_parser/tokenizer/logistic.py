"""Fitting a classifier: logistic regression by AdaGrad, with dropout and averaged weights."""

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Bools, Floats, where
from bilstm_parser.tokenizer.classifier import Classifier, Templates

_BATCH = 256
_EPOCHS = 8
_LEAST_UPDATES = 400  # little data gets more epochs, up to five times as many
_DROPOUT = 0.1
_DAMPING = 1.0
_NEGLIGIBLE_ERROR = 0.002
_TOLERATED_ERROR = 0.2  # in tuning, which should move the weights no more than it must
_LARGEST_WEIGHT = 127
_UNIT = 20  # coarse weights compress well


ExampleSlots = NDArray[np.int32]  # [example, template]


def fit_classifier(
    start: Classifier, examples: ExampleSlots, answers: Bools, importance: Floats, rate: float
) -> Classifier:
    """Go on from the weights of `start`. An example of twice the `importance` counts as two."""
    weights = _fit_weights(
        (start.weights / start.unit).astype(np.float32), examples, answers, importance, rate
    )
    rounded = np.rint(weights * start.unit).clip(-_LARGEST_WEIGHT, _LARGEST_WEIGHT)
    return Classifier(start.templates, rounded.astype(np.int8), start.unit)


def untrained(templates: str) -> Classifier:
    """It always answers no. Commas separate the templates."""
    texts = [" ".join(text.split()) for text in templates.split(",")]
    return Classifier(Templates(texts), np.zeros(1, np.int8), _UNIT)


def _fit_weights(
    weights: Floats, examples: ExampleSlots, answers: Bools, importance: Floats, rate: float
) -> Floats:
    slot_count = len(weights)
    gradient, average = np.zeros((2, slot_count), np.float32)
    if not len(answers):
        return weights
    least_error = _TOLERATED_ERROR if weights.any() else _NEGLIGIBLE_ERROR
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
            errors = ((1 + np.tanh(scores / 2)) / 2 - answers[batch]) * importance[batch]
            wrong = where(np.abs(errors) > least_error)
            touched = slots[wrong].ravel().astype(np.intp)
            np.add.at(gradient, touched, (errors[wrong, None] * kept[wrong]).ravel())
            # A slot that is touched twice is assigned the same value twice.
            step = gradient[touched]
            gradient[touched] = 0
            squares[touched] = total = squares[touched] + step * step
            weights[touched] -= rate * step / np.sqrt(total)
        if epoch >= epochs // 2:
            average += weights
    average /= epochs - epochs // 2
    return average
