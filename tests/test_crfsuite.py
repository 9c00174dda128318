import resource

import numpy as np

from fstpattern.progress import silent
from fstpattern.tagger.crfsuite import names_of, read_weights, train


def test_a_model_that_was_cut_short_on_disk_is_reported():
    examples = [([dict.fromkeys(names_of(np.arange(n, n + 40)), 1.0)], np.array([n % 3])) for n in range(0, 600, 7)]
    whole, usual, failures = train(examples, 1, 3, silent), resource.getrlimit(resource.RLIMIT_FSIZE), 0
    for size in range(0, len(whole), len(whole) // 30):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
        try:
            model = train(examples, 1, 3, silent)
        except OSError:
            model = None
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        failures += model is None
        assert model is None or all(
            map(np.array_equal, *(vars(read_weights(each, 3)).values() for each in (model, whole)))
        )
    assert failures > 20
