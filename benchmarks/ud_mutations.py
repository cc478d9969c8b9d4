"""Seeded mutations of CoNLL-U sentences, which together trigger every UD validation test."""

import random
import re
import unicodedata
from collections.abc import Callable

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

# The lines of a sentence, each split at tabs, without the blank line after them.
Lines = list[list[str]]
Mutation = Callable[[Lines, random.Random], None]

TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
RELATIONS = (
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse "
    "dislocated expl fixed flat flat:foreign goeswith iobj list mark nmod nsubj nsubj:outer nummod "
    "obj obl orphan parataxis punct reparandum root vocative xcomp"
)
# For each column, lists of replacement values separated by `;`. `{}` is the old value.
# The official validator can crash on a UPOS or DEPREL of `_`, and on some relations of the root.
CELL_VALUES = [
    (ID, "x;0;01;99;1.1;3-2;2-99;1-1; {}"),
    (FORM, ";x{}; {};{} ;a b;a  b;10 000;e\u0301;{}\u00a0x"),
    (LEMMA, ";_;a b;{} ;walk"),
    (UPOS, "Noun;CONJ;A B;"),
    (XPOS, "a b;_;"),
    (FEATS, "_;case=Nom;Case;Case=nom;Case=Nom|;Number=Sing|Case=Nom;Case=Acc|Case=Nom"),
    (FEATS, "Case=Nom,Acc;Case=Nom,Nom;Case=Acc,nom;Case=Acc,;NumType=Card|Number=Sing"),
    (FEATS, "Color=Red;Case=Zzz;Case=Erg;Tense=Past;Mood=Ind;Animacy=Anim;Number[psor]=Sing"),
    (FEATS, "VerbForm=Fin;Typo=Yes;Foreign=Yes;ExtPos=ADP;ExtPos=NOUN;Poss=Yes;Degree=Cmp"),
    (HEAD, "_;x;999;-1;01;0;1.1"),
    (DEPREL, "Nsubj;subj;{}:zzz;{}:a:b;ref;obl:über"),
    (DEPS, "_;x;1;x:dep;999:dep;1.9:dep;0:root;0:dep;1:root;1:Dep;1:subj;1:obl:zzz;1:ref"),
    (DEPS, "{}|{};2:obj|1:obj;1:obj|1:nsubj;{}|1:conj;1:obl:über;1:nmod:in:gen"),
    (MISC, "{}|;=x;A =x;A= x;A|B;Spaceafter=No;lang=en;Gloss=a|Gloss=b;A=1|A=2;Lang=zzz;Lang=de"),
    (MISC, "_;SpaceAfter=No;SpaceAfter=Yes;NoSpaceAfter=Yes;SpaceAfter=No|SpaceAfter=No"),
]
COMMENTS = (
    "# newdoc;# newpar;# newdoc a\n# newdoc;# newpar\n# newpar;# newpar id = b;# sent_id = a;"
    "# sent_id;# text = a;# parallel_id = A;# parallel_id = a/1\n# parallel_id = a/2;"
    "# parallel_id = a/{};# parallel_id = b/{}/alt1;# parallel_id = b/{}/alt2;"
    "# parallel_id = c/{}/part1;# parallel_id = c/{}/part2;# parallel_id = a/{}/alt1part1"
)


def get_words(lines: Lines) -> Lines:
    return [line for line in lines if line[ID].isdigit()]


def replace_cell(column: int, value: str) -> Mutation:
    def mutate(lines: Lines, generator: random.Random) -> None:
        word = generator.choice(get_words(lines))
        word[column] = value.replace("{}", word[column])

    return mutate


def replace_tag(lines: Lines, generator: random.Random) -> None:
    generator.choice(get_words(lines))[UPOS] = generator.choice(TAGS.split())


def replace_relation(lines: Lines, generator: random.Random) -> None:
    word = generator.choice(get_words(lines))
    word[DEPREL] = "dep" if word[HEAD] == "0" else generator.choice(RELATIONS.split())


def replace_head(lines: Lines, generator: random.Random) -> None:
    words = get_words(lines)
    generator.choice(words)[HEAD] = generator.choice(words)[ID]


def attach_to_previous_word(lines: Lines, generator: random.Random) -> None:
    word = generator.choice(get_words(lines)[1:])
    word[HEAD] = str(int(word[ID]) - 1)
    word[DEPREL] = generator.choice(["goeswith", "fixed", "flat:foreign", "det", "obl"])


def insert_comment(comment: str) -> Mutation:
    def mutate(lines: Lines, generator: random.Random) -> None:
        lines.insert(0, [comment.replace("{}", str(generator.randrange(6)))])

    return mutate


def replace_comment(key: str, replacement: str) -> Mutation:
    def mutate(lines: Lines, _: random.Random) -> None:
        for line in lines:
            line[0] = re.sub(f"^# {key} = (.*)", replacement, line[0])
        lines[:] = [line for line in lines if line[0]]

    return mutate


def insert_line(template: str) -> Mutation:
    """Inserts `template` above a word. Its fields are the IDs around it and the joined forms."""

    def mutate(lines: Lines, generator: random.Random) -> None:
        words = get_words(lines)
        index = generator.randrange(1, len(words) - 1)
        form = words[index][FORM] + words[index + 1][FORM]
        text = template.format(*range(index, index + 4), form=form)
        lines.insert(lines.index(words[index]), [text.replace(" ", "\t").replace("~", " ")])

    return mutate


def repeat_token_typo(lines: Lines, generator: random.Random) -> None:
    insert_line("{1}-{2} {form} _ _ _ Typo=Yes _ _ _ _")(lines, generator)
    for word in get_words(lines):
        word[FEATS] = "Typo=Yes"


def use_forbidden_feature(lines: Lines, generator: random.Random) -> None:
    word = generator.choice(get_words(lines))
    word[FEATS], word[MISC] = "Augm=Yes", "Lang=gn"


def add_enhanced_loop(lines: Lines, generator: random.Random) -> None:
    word = generator.choice(get_words(lines))
    word[DEPS] = f"{word[ID]}:dep"


def delete_column(lines: Lines, generator: random.Random) -> None:
    generator.choice(get_words(lines)).pop()


def delete_rows(lines: Lines, _: random.Random) -> None:
    lines[:] = [line for line in lines if line[0].startswith("#")]


def decompose_text(lines: Lines, _: random.Random) -> None:
    lines[:] = [[unicodedata.normalize("NFD", cell) for cell in line] for line in lines]


def append_line(text: str) -> Mutation:
    return lambda lines, _: lines.append([text])


INSERTED_LINES = [
    "#~comment",
    "text",
    "{1}-{2} {form} _ _ _ _ _ _ _ _",
    "{1}-{2} a~b _ _ _ _ _ _ _ _",
    "{1}-{2} {form} a NOUN _ Case=Nom _ _ _ _",
    "{1}-{2} {form} _ _ _ _ _ _ _ _\n{1}-{3} a _ _ _ _ _ _ _ _",
    "{2}-{3} a _ _ _ _ _ _ _ _",
    "{0}-{1} a _ _ _ _ _ _ _ _",
    "{1}-{0} a _ _ _ _ _ _ _ _",
    "{1}-999 a _ _ _ _ _ _ _ _",
    "{0}.1 a a NOUN _ _ _ _ {0}:conj _",
    "{0}.1 a a _ _ _ _ _ _ _",
    "{0}.1 a a NOUN _ _ {0} conj {0}:conj _",
    "{0}.1 a a NOUN _ _ _ _ {0}:orphan SpaceAfter=No",
    "{0}.2 a a NOUN _ _ _ _ {0}:conj _",
    "{1}-{2} {form} _ _ _ _ _ _ _ _\n{0}.1 a a NOUN _ _ _ _ {0}:conj _",
]
MUTATIONS: list[Mutation] = [
    *(replace_cell(column, value) for column, values in CELL_VALUES for value in values.split(";")),
    *map(insert_comment, COMMENTS.split(";")),
    *map(insert_line, INSERTED_LINES),
    *(replace_comment("sent_id", text) for text in ["", r"\g<0> x", r"\g<0>/a/b", r"\g<0>/a"]),
    *(
        replace_comment("text", text)
        for text in ["", "# text =", r"\g<0> ", r"\g<0> x", r"#text=\1"]
    ),
    *[replace_tag] * 25,
    *[replace_relation] * 60,
    *[replace_head] * 25,
    *[attach_to_previous_word] * 15,
    replace_comment("sent_id", "# sent_id = duplicate"),
    repeat_token_typo,
    use_forbidden_feature,
    add_enhanced_loop,
    delete_column,
    delete_rows,
    decompose_text,
    append_line(""),
    append_line(" "),
]


def mutate_sentences(text: str, seed: int, sentence_count: int) -> str:
    """Returns `sentence_count` sentences of `text`, each with one of `MUTATIONS` in turn."""
    generator = random.Random(seed)
    sentences = [
        [line.split("\t") for line in paragraph.split("\n")]
        for paragraph in text.strip().split("\n\n")
    ]
    sentences = [lines for lines in sentences if len(get_words(lines)) > 3]
    sample = generator.sample(sentences, min(sentence_count, len(sentences)))
    for index, lines in enumerate(sample):
        MUTATIONS[index % len(MUTATIONS)](lines, generator)
    generator.shuffle(sample)
    return "".join("\n".join(map("\t".join, lines)) + "\n\n" for lines in sample)


def build_file_mutations() -> dict[str, bytes]:
    """Returns a small file for each test that concerns a whole file or treebank, by name."""

    def build_sentence(name: str, deps: str, extra_rows: str = "") -> str:
        rows = f"1 Dogs dog NOUN _ _ 2 nsubj {deps} _\n2 bark bark VERB _ _ 0 root 0:root _\n"
        rows = (rows + extra_rows).replace(" ", "\t")
        return f"# sent_id = {name}\n# text = Dogs bark\n{rows}\n"

    plain = build_sentence("a", "2:nsubj")
    orphan = build_sentence("b", "2:orphan")
    ellipsis = build_sentence("c", "2:nsubj", "2.1 _ _ VERB _ _ _ _ 2:conj _\n")
    texts = {
        "copied-tree": plain,
        "unspaced-paragraph": orphan.replace("root\t_", "root\tSpaceAfter=No")
        + "# newpar\n"
        + plain,
        "crlf": orphan.replace("\n", "\r\n"),
        "no-blank-line": orphan[:-1],
        "orphan-first": orphan + ellipsis,
        "empty-node-first": ellipsis + orphan,
    }
    return {name: text.encode() for name, text in texts.items()}
