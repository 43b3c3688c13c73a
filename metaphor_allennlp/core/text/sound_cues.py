"""What a transcriber adds in brackets to tell of sounds, such as "[Applause]" or "(laughs)"."""

import re

_SOUNDS = (
    "applause|applauding|boos|booing|cheers|cheering|chuckl(?:es|ing)|cough(?:s|ing)|crosstalk|"
    "gasps|groans|inaudible|indistinct|indiscernible|laugh(?:s|ing|ter)?|music|pause|"
    "sigh(?:s|ing)|silence|sobs|unintelligible"
)
# A word or two may come with the sound, as in "(loud applause)" or "[inaudible 00:12:31]".
SOUND_CUE = re.compile(
    r"(?!\((?:music|silence)\))"  # Prose has these too.
    rf"[\[(] ?(?:(?:long|loud|prolonged|sustained|audience|all|both|{_SOUNDS}),? (?:and )?){{0,2}}"
    rf"(?:{_SOUNDS})(?: [\d:.]+)?[.!]? ?[\])]",
    re.IGNORECASE,
)


def without_sound_cues(text: str) -> str:
    return re.sub(" +", " ", SOUND_CUE.sub(" ", text))
