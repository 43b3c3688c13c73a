"""The named data sets and lexical resources: their files, credit and terms."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Entry:
    """Describes a named data set.

    `parts` maps a part's name to its stored file; "" is the whole, if it is one file.
    """

    about: str
    credit: str
    terms: str
    parts: dict[str, str]
    also_needs: tuple[str, ...] = field(default=())

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys([*self.parts.values(), *self.also_needs]))


VUA_HEADER = "ets/2541.xml"
ETS_CORPUS = "ets/vuamc_corpus_train.csv"
ETS_TOKENS = "ets/naacl_flp_train_gold_labels/all_pos_tokens.csv"
ETS_TEST_VERBS = "ets/naacl_flp_test_tokens/verb_tokens_test.csv"
VUAMC = [f"vuamc/{genre}.csv.gz" for genre in ("Academic", "Conversation", "Fiction", "News")]

_VUA_TERMS = f"non-commercial use under the BNC Licence; the header {VUA_HEADER} goes with any copy"
_NO_LICENCE = "no licence accompanies the copy"
_LCC_CREDIT = "Mohler et al. 2016; balanced and split by Aghazadeh et al. 2022"
_LCC_TERMS = "CC BY-NC-SA 4.0"
_LCC_ENGLISH = {"train": "lcc/en/train_subset.csv.gz", "dev": "lcc/en/dev.csv"}
_LCC_SOURCE = {"train": "lcc/source/train.csv.gz", "dev": "lcc/source/dev.csv"}


def _lcc(language: str, parts: dict[str, str], *also_needs: str) -> Entry:
    about = f"political web text in {language}, one span judged in each row; half are metaphors"
    return Entry(about, _LCC_CREDIT, _LCC_TERMS, parts, also_needs)


def _meta4xnli(language: str, code: str) -> Entry:
    return Entry(
        f"Meta4XNLI in {language}, every word labelled by CoMeta's strict scheme",
        "Sanchez-Bayona and Agerri 2024",
        "Apache-2.0",
        {part: f"conll/meta4xnli/{code}/meta4xnli_{part}.tsv" for part in ("train", "dev")},
    )


def _with_own_dev(train: str, test: str) -> dict[str, str]:
    return {"train": train, "dev": train, "test": test, "train-full": train}


CORPORA = {
    "mohx": Entry(
        "647 short sentences, one verb labelled in each",
        "Mohammad et al. 2016; subset by Shutova et al. 2016; formatted by Gao et al. 2018",
        _NO_LICENCE,
        {"": "mohx/MOH-X_formatted_svo_cleaned.csv"},
    ),
    "trofi": Entry(
        "3,737 Wall Street Journal sentences, one verb labelled in each; at least 16 of the "
        "indices point at the wrong word, and are kept as published",
        "Birke and Sarkar 2006; formatted by Gao et al. 2018",
        "GPL, from its authors",
        {"": "trofi/TroFi_formatted_all3737.csv"},
    ),
    "vua18": Entry(
        "VU Amsterdam Metaphor Corpus, every token labelled",
        "Steen et al. 2010; split by Leong et al. 2018 and Gao et al. 2018",
        _VUA_TERMS,
        {
            "train": "vua_seq/VUA_seq_formatted_train.csv",
            "dev": "vua_seq/VUA_seq_formatted_val.csv",
            "test": "vua_seq/VUA_seq_formatted_test.csv",
            "dev-clean": "vua_seq/VUA_seq_formatted_val.csv",
        },
        (VUA_HEADER,),
    ),
    "vua18-melbert": Entry(
        "vua18 with punctuation glued to the words, as MelBERT scores it",
        "Steen et al. 2010; split by Leong et al. 2018 and Gao et al. 2018; Choi et al. 2021",
        _VUA_TERMS,
        {
            part: f"melbert/VUA18/{part.partition('-')[0]}.tsv.gz"
            for part in ("train", "dev", "test", "dev-clean", "dev-sample")
        },
        ("vua_seq/VUA_seq_formatted_test.csv", VUA_HEADER),
    ),
    "vua20": Entry(
        "the 2020 shared task's VUA; dev and test score content words",
        "Steen et al. 2010; split by Leong et al. 2020; Su et al. 2020; Choi et al. 2021",
        f"{_VUA_TERMS}; shared-task files CC BY-SA 3.0",
        {
            "train": "melbert/VUA20/train.tsv.gz",
            "dev": ETS_TOKENS,
            "test": "melbert/VUA20/test.tsv.gz",
            "train-full": "melbert/VUA20/train.tsv.gz",
            "dev-clean": ETS_TOKENS,
            "test-verbs": "melbert/VUA20/test.tsv.gz",
        },
        (ETS_TEST_VERBS, ETS_CORPUS, "vua_seq/VUA_seq_formatted_val.csv", VUA_HEADER),
    ),
    "vua-verb": Entry(
        "the verbs of VUA",
        "Steen et al. 2010; split by Leong et al. 2018 and Gao et al. 2018",
        _VUA_TERMS,
        {
            "train": "vua_verb/VUA_formatted_train_noVAL.csv",
            "dev": "vua_verb/VUA_formatted_val.csv",
            "test": "vua_verb/VUA_formatted_test.csv",
            "train-full": "vua_verb/VUA_formatted_train.csv",
        },
        (ETS_TEST_VERBS, VUA_HEADER),
    ),
    "vua-novelty": Entry(
        "crowd ratings, from -1 to 1, of how novel VUA's metaphorical content words are",
        "Do Dinh, Wieland and Gurevych 2018; joined to the text by Dankers et al. 2020",
        f"ratings CC BY 4.0; the text is for {_VUA_TERMS}",
        dict.fromkeys(("train", "dev", "test", "train-full"), "novelty/VUA_novelty_scores.csv.gz"),
        (ETS_CORPUS, "vua_seq/VUA_seq_formatted_val.csv", VUA_HEADER),
    ),
    "lcc-en": _lcc("English", _LCC_ENGLISH, _LCC_SOURCE["dev"]),
    "lcc-es": _lcc("Spanish", {"train": "lcc/es/train.csv.gz", "dev": "lcc/es/dev.csv"}),
    "lcc-ru": _lcc("Russian", {"train": "lcc/ru/train.csv.gz", "dev": "lcc/ru/dev.csv"}),
    "lcc-source": Entry(
        "the source domain of an English metaphor in each row; the domains' names are "
        "model-labelled",
        _LCC_CREDIT,
        _LCC_TERMS,
        _LCC_SOURCE,
        tuple(_LCC_ENGLISH.values()),
    ),
    "vua-types": Entry(
        "VUA's direct metaphors and their signals, on the words of vua18; train is a sample",
        "Steen et al. 2010; parsed by a third party",
        f"{_VUA_TERMS}; the parse is CC BY-SA 4.0",
        dict.fromkeys(("", "train", "test"), VUAMC[0]),
        (*VUAMC[1:], VUA_HEADER),
    ),
    "gordon": Entry(
        "political text, with a metaphor and its topic in each row; no topic of dev is in train",
        "Gordon et al. 2015",
        "its authors ask for an acknowledgement",
        dict.fromkeys(("train", "dev", "test"), "gordon2015/metaphor-corpus.csv"),
    ),
    "figurative": Entry(
        "sentences in the styles of speeches, news, fiction and verse, with vivid metaphors, "
        "similes, their topics, and literal uses of the same words",
        "written for this package by a language model, and model-labelled",
        "ships in the package",
        {},
    ),
    "mappings": Entry(
        "marked words in many genres, each with its salience and target domain, and if salient "
        "its source, topic and extent; dev has no public copy",
        "model-labelled, on Brown, VUA, LCC, State of the Union speeches and passages that a "
        "language model wrote",
        "the labels of train and test ship in the package; the texts keep their terms",
        {"dev": "mapping-labels/dev.jsonl"},
    ),
    "reddit": Entry(
        "the content words of 20 forum posts, with deliberate metaphors told apart; for "
        "evaluation only",
        "Reimann and Scheffler 2024",
        "CC BY 4.0",
        {"": "reddit/train_dmip.tsv"},
    ),
    "psu-cmc": Entry(
        "Chinese, every word labelled by MIPVU; for evaluation only",
        "Lu and Wang 2017; split by a third party",
        "the copy is in a GPL-3.0 repository",
        {"": "psu-cmc/PSUCMC_sequence_test.csv"},
    ),
    "cometa": Entry(
        "Spanish, every word labelled; dev is every tenth training sentence",
        "Sanchez-Bayona and Agerri 2022",
        "Apache-2.0",
        _with_own_dev("conll/cometa_train.tsv", "conll/cometa_test.tsv"),
    ),
    "meta4xnli-en": _meta4xnli("English", "en"),
    "meta4xnli-es": _meta4xnli("Spanish", "es"),
    "komet": Entry(
        "Slovene, every word labelled; dev is every tenth training sentence",
        "Antloga 2020; split by a third party",
        _NO_LICENCE,
        _with_own_dev("komet/komet_train_sentences.json.gz", "komet/komet_test_sentences.json"),
    ),
    "sample": Entry(
        "400 short sentences for trying things out, one verb labelled in each; not a benchmark",
        "written for this package by a language model, and model-labelled",
        "ships in the package",
        {},
    ),
}

LEXICONS = {
    "glove-6b-50d": Entry(
        "the 100,000 most frequent words of GloVe 6B, 50 wide, uncased",
        "Pennington, Socher and Manning 2014",
        "PDDL 1.0",
        {"": "lexical/glove.6B.50d.100k.txt.gz"},
    ),
    "lancaster": Entry(
        "the Lancaster norms: 11 sensorimotor strengths for each of 39,707 words",
        "Lynott, Connell, Brysbaert, Brand and Carney 2020",
        "CC BY 4.0",
        {"": "lexical/lancaster_sensorimotor_means.csv.gz"},
    ),
    "contextual-norms": Entry(
        "people's sensorimotor ratings of 112 words, in four sentences each; for evaluation only",
        "Trott and Bergen 2022",
        _NO_LICENCE,
        {"": "contextual_norms/contextualized_sensorimotor_norms.csv"},
    ),
    "wordnet": Entry(
        "the first definition of each word of WordNet 3.0",
        "Princeton University 2006; packaged by NLTK",
        "the WordNet licence",
        {"": "lexical/wordnet_first_senses.tsv.gz"},
    ),
    "metanet": Entry(
        "MetaNet's frames and their words; for checking the source lexicon",
        "Dodge, Hong and Stickles 2015",
        "CC BY-SA 4.0",
        {"": "metanet/metanet_frames.jsonl"},
    ),
    "chainnet": Entry(
        "links from a noun's basic WordNet sense to its metaphors; for checking the source lexicon",
        "Maudslay et al. 2024",
        _NO_LICENCE,
        {"": "chainnet/chainnet_metaphor.json.gz"},
    ),
    "medical": Entry(
        "sentences on medicine, each with a mapping and no marked word; for evaluation only",
        "the Medical Metaphors Corpus",
        "CC BY 4.0",
        {"": "medical/annotated_mmc.csv"},
    ),
    "brown": Entry(
        "the Brown corpus, for build-visibility, and as unlabelled text",
        "Francis and Kucera 1964; packaged by NLTK",
        "non-commercial use",
        {"": "lexical/nltk_data/corpora/brown.zip"},
    ),
    "inaugural": Entry(
        "59 inaugural addresses of United States presidents, as unlabelled text",
        "packaged by NLTK",
        "public domain",
        {"": "texts/inaugural.zip"},
    ),
    "state-union": Entry(
        "65 State of the Union addresses, as unlabelled text",
        "packaged by NLTK",
        "public domain",
        {"": "texts/state_union.zip"},
    ),
    "stopwords": Entry(
        "NLTK's 179 English stop words, for build-visibility",
        "NLTK",
        "no licence stated",
        {"": "lexical/nltk_data/corpora/stopwords.zip"},
    ),
}

CATALOGUE = CORPORA | LEXICONS
