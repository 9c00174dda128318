"""Random text in which the classes are known, because they were planted."""

import random

STATES = ["Ohio", "Texas", "New Mexico", "Utah", "Nevada", "Iowa", "Maine", "North Dakota", "Oregon", "Rhode Island"]
CITIES = ["Boston", "Dallas", "St. Louis", "Miami", "Denver", "Austin", "Tampa", "Reno", "Salt Lake City", "Omaha"]
CITIES += ["Tulsa", "Fresno", "Toledo", "Tucson", "Mobile"]
PLACES = ["They drove to {} today.", "She lives in {} now.", "It rained in {} again."]
WORLD = {
    "state": (
        STATES,
        [*PLACES, "The governor of {} spoke.", "Under {} law it is allowed.", "Voters across {} agreed."],
    ),
    "city": (
        CITIES,
        [*PLACES, "The mayor of {} resigned.", "We met in downtown {} for lunch.", "A suburb of {} grew."],
    ),
    "senator": (
        ["Ann Oakes", "Raj Patel", "Jo Marsh", "Lee Tran", "Eva Ruiz", "Sam Cole", "Ida van Dorn", "Max O'Neil"],
        ["Senator {} voted no.", "Republican Senator {} backed it.", "A bill by {} passed.", "Later {} said so."],
    ),
    "university": (
        [
            *("Yale University", "University of Leeds", "Duke University", "University of Ghana"),
            *("University of Chicago", "Brown University", "University of Cape Town", "Keio University"),
        ],
        ["He studied at {} for years.", "A professor at {} found it.", "She graduated from {} with honours."],
    ),
    "team": (
        [
            "Green Bay Packers",
            "Detroit Lions",
            "Buffalo Bills",
            "Chicago Bears",
            "San Francisco 49ers",
            "Houston Texans",
        ],
        ["They beat the {} on Sunday.", "He signed with the {} in May.", "The {} won at home."],
    ),
    "disease": (
        ["asthma", "lung cancer", "gout", "hepatitis B", "heart disease", "malaria", "cystic fibrosis", "epilepsy"],
        [
            "Patients with {} were enrolled.",
            "The risk of {} rose.",
            "She had severe {} as a child.",
            "It treats {} well.",
        ],
    ),
    "gene": (
        ["p21", "bcl2", "p16", "cdk4", "p53", "mdm2", "p27"],
        ["Expression of {} was high.", "The {} gene was mutated.", "Loss of {} promotes growth."],
    ),
}


def planted_text(classes, mentions=30):
    """One sentence for each document. Each name stands `mentions` times in frames of its class."""
    generator = random.Random(0)
    text = [
        generator.choice(frames).format(name)
        for names, frames in classes.values()
        for name in names
        for _ in range(mentions)
    ]
    generator.shuffle(text)
    return text


def invented(count, seed):
    """Distinct capitalised words that mean nothing."""
    generator, words = random.Random(seed), {}
    while len(words) < count:
        words["".join(generator.choice("bdfgklmnprtv") + generator.choice("aeiou") for _ in range(4)).title()] = None
    return list(words)
