//! Extracts the rules of the segmentation tasks from the tokens of a sentence.

use treewright_base::Symbol;
use treewright_syntax::{Sentence, SurfaceToken};

use crate::rule::Rule;
use crate::rule_extraction::{EntryVisitor, LexiconEntry, RuleVisitor};
use crate::segmentation::atoms::{Atom, split_atoms};
use crate::segmentation::expansion::Expansion;
use crate::segmentation::windows::{
    Segment, SentencePrefix, fill_expansion_window, fill_gap_window,
};

/// The target of a gap at which a token or a sentence ends. Any other gap has the blank label.
pub const BOUNDARY_LABEL: &str = "boundary";

/// The running text of a sentence, cut as a model should cut it.
#[derive(Default)]
struct SegmentedSentence {
    atoms: Vec<Atom>,
    /// For each atom, whether a segment ends with it.
    ends_segment: Vec<bool>,
    segments: Vec<Segment>,
    /// The index and the expansion of each segment that has several words.
    expansions: Vec<(usize, Expansion)>,
}

impl SegmentedSentence {
    /// Segments `sentence`. The result is empty if its text is withheld.
    fn new(sentence: &Sentence) -> Self {
        if sentence.is_text_withheld() {
            return Self::default();
        }
        let tokens = sentence.surface.collect_tokens(&sentence.words);
        let mut atoms = split_atoms(&SurfaceToken::join_forms(&tokens));
        if let (Some(atom), Some(token)) = (atoms.last_mut(), tokens.last()) {
            atom.has_space_after = token.has_space_after;
        }
        let mut segmented =
            Self { ends_segment: vec![false; atoms.len()], atoms, ..Self::default() };
        let (mut first_token, mut atom_index, mut offset) = (0, 0, 0);
        for (index, token) in tokens.iter().enumerate() {
            offset += token.form.as_str().len();
            let ends_before = |atom: &&Atom| (atom.range.end as usize) < offset;
            atom_index += segmented.atoms[atom_index..].iter().take_while(ends_before).count();
            if segmented.atoms.get(atom_index).is_some_and(|atom| atom.range.end as usize == offset)
            {
                segmented.ends_segment[atom_index] = true;
                segmented.push_segment(sentence, &tokens[first_token..=index]);
                first_token = index + 1;
            }
            offset += usize::from(token.has_space_after);
        }
        segmented
    }

    /// Iterates over the expansion label of each segment, which is blank for a single word.
    fn iter_expansion_labels(&self) -> impl Iterator<Item = Symbol> {
        let mut expansions = self.expansions.iter().peekable();
        self.segments.iter().enumerate().map(move |(index, segment)| {
            let expansion = expansions.next_if(|(segment_index, _)| *segment_index == index);
            expansion.map_or(Symbol::BLANK, |(_, expansion)| expansion.to_label(segment.form))
        })
    }

    /// Appends the segment of `tokens`, which are several if their boundaries are inside an atom.
    fn push_segment(&mut self, sentence: &Sentence, tokens: &[SurfaceToken]) {
        let index = self.segments.len();
        let form = if let [token] = tokens {
            if token.words.len() > 1 {
                let forms = sentence.words[token.words.to_range()].iter().map(|word| word.form);
                self.expansions.push((index, Expansion::Words(forms.collect())));
            }
            token.form
        } else {
            let forms = tokens.iter().map(|token| token.form);
            self.expansions.push((index, Expansion::Tokens(forms.collect())));
            Symbol::new(&SurfaceToken::join_forms(tokens))
        };
        let has_space_after = tokens.last().is_some_and(|token| token.has_space_after);
        self.segments.push(Segment { form, has_space_after });
    }
}

/// Calls `visit` with a rule for each gap between two atoms of `sentence` that has whitespace if
/// `has_space`, and none otherwise.
pub(crate) fn visit_gap_rules(sentence: &Sentence, has_space: bool, visit: RuleVisitor<'_>) {
    let SegmentedSentence { atoms, ends_segment, .. } = SegmentedSentence::new(sentence);
    let mut window = Vec::new();
    for index in (0..atoms.len()).filter(|&index| atoms[index].has_space_after == has_space) {
        fill_gap_window(&atoms, index, &mut window);
        visit(Rule::from_label(&window, get_boundary_label(ends_segment[index]), index));
    }
}

/// Calls `visit` with a rule for each segment of `sentence`. Its label is blank for a single word.
pub(crate) fn visit_expansion_rules(sentence: &Sentence, visit: RuleVisitor<'_>) {
    let segmented = SegmentedSentence::new(sentence);
    let mut window = Vec::new();
    for (index, label) in segmented.iter_expansion_labels().enumerate() {
        fill_expansion_window(&segmented.segments, index, &mut window);
        visit(Rule::from_label(&window, label, index));
    }
}

/// Calls `visit` with a rule for each position in `sentence` at which a sentence could end.
pub(crate) fn visit_sentence_boundary_rules(sentence: &Sentence, visit: RuleVisitor<'_>) {
    let SegmentedSentence { segments, .. } = SegmentedSentence::new(sentence);
    let mut prefix = SentencePrefix::default();
    let mut window = Vec::new();
    for (index, &segment) in segments.iter().enumerate() {
        prefix.push_segment(segment);
        if prefix.fill_window(&segments, index, &mut window) {
            visit(Rule::from_label(
                &window,
                get_boundary_label(index + 1 == segments.len()),
                index,
            ));
        }
    }
}

/// Calls `visit` with an entry for each segment of `sentence` that has several atoms. They are the
/// corpus's word list.
pub(crate) fn visit_word_list_entries(sentence: &Sentence, visit: EntryVisitor<'_>) {
    let SegmentedSentence { ends_segment, segments, .. } = SegmentedSentence::new(sentence);
    for (segment, atoms) in segments.iter().zip(ends_segment.split_inclusive(|&is_end| is_end)) {
        if atoms.len() > 1 {
            visit(LexiconEntry { form: segment.form, ..LexiconEntry::default() });
        }
    }
}

/// Calls `visit` with an entry for each segment of `sentence`, with the label of its expansion.
pub(crate) fn visit_expansion_entries(sentence: &Sentence, visit: EntryVisitor<'_>) {
    let segmented = SegmentedSentence::new(sentence);
    for (segment, label) in segmented.segments.iter().zip(segmented.iter_expansion_labels()) {
        visit(LexiconEntry { form: segment.form, class: Symbol::BLANK, label });
    }
}

/// Returns whether some segment of `sentence` has several words.
pub(crate) fn has_expansion(sentence: &Sentence) -> bool {
    !SegmentedSentence::new(sentence).expansions.is_empty()
}

/// Returns whether some word of `sentence` contains a space.
pub(crate) fn has_spaced_word(sentence: &Sentence) -> bool {
    sentence.words.iter().any(|word| word.form.as_str().contains(' '))
}

fn get_boundary_label(is_boundary: bool) -> Symbol {
    if is_boundary { Symbol::new(BOUNDARY_LABEL) } else { Symbol::BLANK }
}
