//! Generates corpora and edits of them, and writes the edited text without the code under test.

use fastrand::Rng;
use treewright_syntax::Format;

use self::EditKind::{InsertSentence, InsertWord, RemoveSentence, Restructure, SetClass, SetLabel};

const WORD_COUNT: usize = 8;

/// Sentences of distinct words, each of which depends on an earlier one.
pub struct Corpus {
    pub format: Format,
    has_ids: bool,
    /// For each sentence and word but the first, the index of its head.
    heads: Vec<[usize; WORD_COUNT]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Edit {
    sentence: usize,
    word: usize,
    kind: EditKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum EditKind {
    SetClass,
    SetLabel,
    /// Attaches the word to the first word, or in brackets wraps it in a phrase.
    Restructure,
    InsertWord,
    InsertSentence,
    RemoveSentence,
}

impl Corpus {
    pub fn generate(rng: &mut Rng) -> Self {
        let format = [Format::Conllu, Format::Brackets][rng.usize(..2)];
        let has_ids = rng.bool();
        let generate_heads = |_| std::array::from_fn(|word| rng.usize(1..word.max(2)));
        Self { format, has_ids, heads: (0..6).map(generate_heads).collect() }
    }

    /// Returns edits of which no two change the same value.
    pub fn choose_edits(&self, rng: &mut Rng) -> Vec<Edit> {
        let mut edits = Vec::new();
        // Without IDs, an added and a removed sentence could be one edited sentence.
        let sentence_kind = [InsertSentence, RemoveSentence][rng.usize(..2)];
        for sentence in 0..self.heads.len() {
            if rng.usize(..5) == 0 {
                edits.push(Edit { sentence, word: 0, kind: sentence_kind });
                if sentence_kind == RemoveSentence {
                    continue;
                }
            }
            for word in 2..WORD_COUNT {
                for kind in [SetClass, SetLabel, Restructure, InsertWord] {
                    if rng.usize(..10) == 0 {
                        edits.push(Edit { sentence, word, kind });
                    }
                }
            }
        }
        edits
    }

    /// Returns the description that a diff is expected to have for `edit`.
    pub fn describe_edit(&self, edit: &Edit) -> String {
        let Edit { sentence, word, kind } = *edit;
        let form = format_form(sentence, word);
        match (kind, self.format) {
            (SetClass, Format::Conllu) => format!("upos of “{form}”: X → Y"),
            (SetClass, _) => format!("class of “{form}”: X → Y"),
            (SetLabel, Format::Conllu) => format!("deprel of “{form}”: dep → obj"),
            (SetLabel, _) => format!("function-tag of NP “{form}”: _ → OBJ"),
            (Restructure, Format::Conllu) => {
                format!("head of “{form}”: {} → 1", self.heads[sentence][word] + 1)
            }
            (Restructure, _) => "phrase added: PP".into(),
            (InsertWord, _) => format!("word added: new{word}"),
            (InsertSentence, _) => format!("sentence added: added{sentence}"),
            (RemoveSentence, _) => {
                let forms: Vec<_> =
                    (0..WORD_COUNT).map(|word| format_form(sentence, word)).collect();
                format!("sentence removed: {}", forms.join(" "))
            }
        }
    }

    /// Returns the text of the corpus after `edits`.
    pub fn write_text(&self, edits: &[Edit]) -> String {
        let mut text = String::new();
        for sentence in 0..self.heads.len() {
            let has_edit = |word, kind| {
                edits
                    .iter()
                    .any(|edit| (edit.sentence, edit.word, edit.kind) == (sentence, word, kind))
            };
            if has_edit(0, InsertSentence) {
                text += &match self.format {
                    Format::Conllu => format!("1\tadded{sentence}\t_\tX\t_\t_\t0\troot\t_\t_\n\n"),
                    _ => format!("(S (X added{sentence}))\n"),
                };
            }
            if !has_edit(0, RemoveSentence) {
                text += &match self.format {
                    Format::Conllu => self.write_rows(sentence, has_edit),
                    _ => self.write_brackets(sentence, has_edit),
                };
            }
        }
        text
    }

    fn write_rows(&self, sentence: usize, has_edit: impl Fn(usize, EditKind) -> bool) -> String {
        let get_id =
            |word| word + 1 + (0..=word).filter(|&word| has_edit(word, InsertWord)).count();
        let mut text =
            if self.has_ids { format!("# sent_id = {sentence}\n") } else { String::new() };
        for word in 0..WORD_COUNT {
            let (id, form) = (get_id(word), format_form(sentence, word));
            if has_edit(word, InsertWord) {
                text += &format!("{}\tnew{word}\t_\tZ\t_\t_\t{id}\tdet\t_\t_\n", id - 1);
            }
            let class = if has_edit(word, SetClass) { "Y" } else { "X" };
            let (head, relation) = match word {
                0 => (0, "root"),
                _ => (
                    if word == 1 || has_edit(word, Restructure) {
                        1
                    } else {
                        get_id(self.heads[sentence][word])
                    },
                    if has_edit(word, SetLabel) { "obj" } else { "dep" },
                ),
            };
            let misc =
                if word == 0 { format!("CxnElt={}:c", get_id(WORD_COUNT - 1)) } else { "_".into() };
            text += &format!("{id}\t{form}\t_\t{class}\t_\t_\t{head}\t{relation}\t_\t{misc}\n");
        }
        text + "\n"
    }

    fn write_brackets(
        &self,
        sentence: usize,
        has_edit: impl Fn(usize, EditKind) -> bool,
    ) -> String {
        let mut text = String::from("( (S");
        for word in 0..WORD_COUNT {
            if has_edit(word, InsertWord) {
                text += &format!(" (Z new{word})");
            }
            let class = if has_edit(word, SetClass) { "Y" } else { "X" };
            let label = if has_edit(word, SetLabel) { "NP-OBJ" } else { "NP" };
            let phrase = format!(" ({label} ({class} {}))", format_form(sentence, word));
            text += &if has_edit(word, Restructure) { format!(" (PP{phrase})") } else { phrase };
        }
        text + &if self.has_ids { format!(") (ID {sentence}))\n") } else { "))\n".into() }
    }
}

/// Returns a form that shares no trigram with those of other sentences.
fn format_form(sentence: usize, word: usize) -> String {
    let letter = char::from(b'a' + sentence as u8);
    format!("{letter}{letter}{word}{letter}{letter}{word}{letter}{letter}")
}
