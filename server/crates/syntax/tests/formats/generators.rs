//! Generators of random texts and annotations.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use treewright_base::{Symbol, TokenRange};
use treewright_syntax::{Action, Dependency, Format, Phrase, Structure, Tree, Word};

use crate::assertions::AnnotatedWords;

const COMMON_FRAGMENTS: &[&str] = &[
    "\n",
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    " ",
    "  ",
    "\t",
    "\u{a0}",
    "\u{3000}",
    "\u{feff}",
    "\u{2028}",
    "\\",
    "#",
    "_",
    "-",
    ",",
    ".",
    "%",
    "x",
    "é",
    "e\u{301}",
    "😀",
    "犬",
    "0",
    "1",
    "*",
    "<<<<<<<",
    "=======",
    ">>>>>>>",
    "Dogs bark at cats.",
];
const WCA_FRAGMENTS: &[&str] = &[
    "word:",
    "class:",
    "action:",
    " shift",
    " reduce np",
    "left",
    "swap",
    "\\u{a0}",
    "# id = a\n",
    "dog n shift\n",
    "word: a b\nclass: x y\naction: shift shift reduce s\n\n",
];
const BRACKET_FRAGMENTS: &[&str] = &[
    "(",
    ")",
    "(",
    ")",
    "(S ",
    "( ",
    "(ROOT ",
    "(N dog)",
    "(N a-a)",
    "(NP *pro*)",
    "(-NONE- *T*)",
    "(ID a)",
    ";;",
    "/*",
    "*/",
    "-LRB-",
    "LRB",
    "(S (N I)\n  (V ran))\n",
    "(V b))\n",
];
const CONLLU_FRAGMENTS: &[&str] = &[
    "1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n",
    "2\tb\t_\tX\t_\t_\t1\tdep\t_\t_\n",
    "1-2",
    "1.1",
    "\t_",
    "1\ta\t_\t_\t_\t_\t_\t_\t_\t_\n\n",
    "# sent_id = a\n",
    "# global.columns = ID FORM XPOS\n",
    "1\ta\tx\n\n",
];

pub fn any_format() -> impl Strategy<Value = Format> {
    select(&[Format::Wca, Format::Brackets, Format::Conllu][..])
}

/// Generates a concatenation of up to `max_count` fragments that are significant in `format`.
pub fn any_fragment_sequence(format: Format, max_count: usize) -> impl Strategy<Value = String> {
    let format_fragments = match format {
        Format::Wca => WCA_FRAGMENTS,
        Format::Brackets => BRACKET_FRAGMENTS,
        Format::Conllu => CONLLU_FRAGMENTS,
    };
    vec(prop_oneof![select(COMMON_FRAGMENTS), select(format_fragments)], 0..=max_count)
        .prop_map(|parts| parts.concat())
}

/// Generates a sentence whose word forms need every escape that `format` has.
pub fn any_edge_case_sentence(format: Format) -> impl Strategy<Value = AnnotatedWords> {
    let form = any_fragment_sequence(format, 3).prop_map(move |form| match format {
        Format::Wca => form,
        Format::Brackets => form.replace(['\n', '\r'], ""),
        Format::Conllu => form
            .replace(['\n', '\r', '\t'], "")
            .trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}')
            .into(),
    });
    (
        vec(form.prop_map(|form| if form.is_empty() { "x".into() } else { form }), 1..7),
        any_random_bytes(),
    )
        .prop_map(move |(forms, random_bytes)| {
            let words: Vec<Word> = forms.iter().map(|form| Word::new(form, None)).collect();
            generate_annotation(format, &words, &random_bytes)
        })
}

/// Generates the `random_bytes` for [`generate_annotation`] and [`generate_unformatted_sentence`].
pub fn any_random_bytes() -> impl Strategy<Value = Vec<u8>> {
    vec(any::<u8>(), 0..120)
}

/// Random choices that are read from bytes, so that proptest can shrink them.
struct RandomSource<'a>(std::slice::Iter<'a, u8>);

impl RandomSource<'_> {
    fn next_index(&mut self, limit: usize) -> usize {
        self.0.next().map_or(0, |&byte| usize::from(byte) % limit)
    }

    fn choose_from<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.next_index(options.len())]
    }
}

/// Returns the forms of `words` with random classes and a random, possibly incomplete structure.
pub fn generate_annotation(format: Format, words: &[Word], random_bytes: &[u8]) -> AnnotatedWords {
    let mut random = RandomSource(random_bytes.iter());
    let labels: &[&str] = match format {
        Format::Wca => {
            &["n", "np", ",", "shift", "left,", "_", "a%b", "x y", "\\", "word:", "#", "N."]
        }
        Format::Brackets => &["N", "C", "NUM", ",", "-LRB-", "N-A"],
        Format::Conllu => &["NOUN", "nmod:poss"],
    };
    let generate_label = |random: &mut RandomSource| Symbol::new(random.choose_from(labels));
    let generate_word = |word: &Word| Word {
        form: word.form,
        class: (random.next_index(5) < 4).then(|| generate_label(&mut random)),
        sense: (format == Format::Wca && random.next_index(5) == 4)
            .then(|| generate_label(&mut random)),
        ..Word::default()
    };
    let words: Vec<Word> = words.iter().map(generate_word).collect();
    let structure = match format {
        Format::Wca => Structure::Actions(
            (0..random.next_index(3 * words.len() + 1))
                .map(|_| {
                    let label = generate_label(&mut random);
                    random.choose_from(&[
                        Action::Shift,
                        Action::Shift,
                        Action::Reduce(label),
                        Action::Left(label),
                        Action::Swap,
                    ])
                })
                .collect(),
        ),
        Format::Brackets => {
            Structure::Tree(Tree::Phrases(generate_phrases(words.len(), &mut random)))
        }
        Format::Conllu => {
            let root_relation = Symbol::new("root");
            let generate_arc = |index: usize| match index {
                _ if random.next_index(6) == 5 => None,
                0 => Some(Dependency { head: None, relation: root_relation }),
                _ => Some(Dependency {
                    head: Some(random.next_index(index) as u32),
                    relation: generate_label(&mut random),
                }),
            };
            Structure::Tree(Tree::Dependencies((0..words.len()).map(generate_arc).collect()))
        }
    };
    (words, structure)
}

fn generate_phrases(word_count: usize, random: &mut RandomSource) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let mut ends = vec![word_count];
    for start in 0..word_count {
        ends.retain(|&end| end > start);
        for _ in 0..random.next_index(4) {
            let limit = ends[ends.len() - 1];
            let end = if random.next_index(2) == 0 {
                limit
            } else {
                limit - random.next_index(limit - start)
            };
            let (label, tags) = random.choose_from(&[
                ("NP", ""),
                ("NP", "-SBJ"),
                ("S", ""),
                ("ROOT", ""),
                ("TOP", ""),
            ]);
            phrases.push(Phrase {
                label: label.into(),
                tags: tags.into(),
                words: TokenRange::new(start, end),
            });
            ends.push(end);
        }
    }
    phrases
}

/// Returns a valid sentence with irregular whitespace and with content that the parser ignores.
/// Each item of that content contains the word `kept`.
pub fn generate_unformatted_sentence(format: Format, random_bytes: &[u8]) -> String {
    let random = &mut RandomSource(random_bytes.iter());
    let word_count = 1 + random.next_index(5);
    let text = match format {
        Format::Wca => generate_wca_sentence(word_count, random),
        Format::Brackets => generate_bracketed_tree(word_count, random),
        Format::Conllu => (1..=word_count)
            .map(|id| {
                let arc = random.choose_from(&["_\t_", "1\t_", "1\tdep"]);
                let arc = if id == 1 { random.choose_from(&["0\troot", "_\t_"]) } else { arc };
                let class = random.choose_from(&["X\t_", "_\tx", "_\t_"]);
                let space = random.choose_from(&["", " "]);
                let range_row = format!("{id}-{}\tkept{}\n", id + 1, "\t_".repeat(8));
                let range_row = if id % 2 == 1 && id < word_count { &range_row } else { "" };
                let extra_line = random.choose_from(&["", "# kept\n", range_row]);
                format!(
                    "{extra_line}{space}{id}\tw{space}\tkept\t{class}\t_\t{arc}\t_\tkept{space}\n"
                )
            })
            .collect(),
    };
    text + "\n"
}

fn generate_wca_sentence(word_count: usize, random: &mut RandomSource) -> String {
    let spaces = [" ", "   ", "\t", " \u{3000}"];
    let generate_field = |random: &mut RandomSource, options: &[&str]| {
        random.choose_from(&spaces).to_owned() + random.choose_from(options)
    };
    let generate_actions = |random: &mut RandomSource| -> String {
        (0..random.next_index(4))
            .map(|_| generate_field(random, &["shift", "SHIFT,", "reduce  np", "swap"]))
            .collect()
    };
    let forms = ["dog", "犬", "\\#", "a\\ b"];
    let classes = ["n", "_", "n%x", ","];
    let generate_line_end =
        |random: &mut RandomSource| random.choose_from(&["\n", "  \n", "\n# kept\n", "\n "]);
    if random.next_index(2) == 0 {
        let generate_row = |_| {
            let form = random.choose_from(&forms);
            let rest = if random.next_index(4) == 0 {
                String::new()
            } else {
                generate_field(random, &classes) + &generate_actions(random)
            };
            format!("{form}{rest}{}", generate_line_end(random))
        };
        return (0..word_count).map(generate_row).collect();
    }
    let mut text = random.choose_from(&["word:", "Words:"]).to_owned();
    text.extend((0..word_count).map(|_| generate_field(random, &forms)));
    text += generate_line_end(random);
    if random.next_index(4) > 0 {
        text += random.choose_from(&["class:", "classes:"]);
        text.extend(
            (0..word_count * random.next_index(4).min(1)).map(|_| generate_field(random, &classes)),
        );
        text += generate_line_end(random);
    }
    text.extend(
        (0..random.next_index(3))
            .map(|_| format!("action:{}{}", generate_actions(random), generate_line_end(random))),
    );
    text
}

fn generate_bracketed_tree(word_count: usize, random: &mut RandomSource) -> String {
    let spaces: &[&str] =
        random.choose_from(&[&[" ", "", "  "][..], &[" ", " ", "\n ", "\n\t  ", "\n    "]]);
    let ignored = ["(NP (-NONE- kept))", "(CODE kept)", "\n ;; kept\n ", "\n /* kept */"];
    let mut text = random.choose_from(&["(S", "(", "(ROOT", "(_", "( (S"]).to_owned();
    let mut depth = text.matches('(').count();
    let mut words = 0;
    while words < word_count {
        for _ in 0..random.next_index(3) {
            text.extend([
                random.choose_from(spaces),
                random.choose_from(&["(NP", "(NP-SBJ-1", "(S=2", "("]),
            ]);
            depth += 1;
        }
        for is_word in [false, true, false] {
            if is_word || random.next_index(5) == 4 {
                let options =
                    if is_word { &["(N dog)", "(_ 犬)", "(N  New York)"][..] } else { &ignored };
                text.extend([random.choose_from(spaces), random.choose_from(options)]);
            }
        }
        words += 1;
        for _ in 0..if words == word_count { depth } else { random.next_index(depth) } {
            text.extend([random.choose_from(spaces), ")"]);
            depth -= 1;
        }
    }
    text
}
