//! Compares the trees of two sides of a contradiction, and finds the annotation that differs.

use treewright_base::TokenRange;
use treewright_syntax::{Action, Column, Dependency, Format, Tree, Word};
use treewright_transition::{MorphologyColumn, Task};

use crate::checks::contradiction::label_counts::to_lowercase;
use crate::checks::contradiction::side::{Side, align_state_words};
use crate::checks::contradiction::subject::Subject;
use crate::messages::{format_symbol, quote_words};

type Sides<'s, 'a> = [&'s Side<'a>; 2];

/// Returns the annotation of each of `sides` that gives their window different targets.
pub(super) fn find_subjects(sides: Sides<'_, '_>) -> [Subject; 2] {
    let [left, right] = sides;
    let subjects = match (left.task, &left.tree, &right.tree) {
        (Task::Action, Tree::Dependencies(left_arcs), Tree::Dependencies(right_arcs)) => {
            compare_arcs(sides, [left_arcs, right_arcs])
        }
        (Task::Action, ..) => {
            find_phrase(left, right).zip(find_phrase(right, left)).map(Into::into)
        }
        (Task::Tags, ..) => {
            let [left, right] =
                sides.map(|side| Subject::from_phrase(side, side.occurrence.position));
            left.zip(right).map(Into::into)
        }
        (task, ..) => Some(
            match MorphologyColumn::ALL.into_iter().find(|&column| Task::from(column) == task) {
                Some(column) => sides.map(|side| Subject::from_morphology(side, column)),
                None => sides.map(Subject::from_word_label),
            },
        ),
    };
    let build_steps = || [Subject::from_step(left, right), Subject::from_step(right, left)];
    let Some(mut subjects) = subjects else { return build_steps() };
    // In `.wca` the actions are the annotation.
    if left.task == Task::Action && left.context.format() == Format::Wca {
        for (subject, step) in subjects.iter_mut().zip(build_steps()) {
            subject.range = step.range;
            subject.description = step.description;
        }
    }
    subjects
}

/// Returns the nearest words at equal positions that differ between `sides`, within everything that
/// their `subjects` connect. A word is `None` beyond the start or end of its sentence.
pub(super) fn find_deciding_words(
    sides: Sides<'_, '_>,
    subjects: &[Subject; 2],
) -> Option<[Option<Word>; 2]> {
    let origins = [0, 1].map(|index| match sides[index].task {
        Task::Action => sides[index].get_stack_item(0).map_or(0, |item| item.words.end as isize),
        _ => subjects[index].words.start as isize,
    });
    let ranges = [0, 1].map(|index| {
        let TokenRange { start, end } = subjects[index].connected_words;
        start as isize - origins[index]..end as isize - origins[index]
    });
    let offsets = ranges[0].start.min(ranges[1].start)..ranges[0].end.max(ranges[1].end);
    let get_words = |offset: isize| {
        [0, 1].map(|index| {
            let position = usize::try_from(origins[index] + offset).ok()?;
            sides[index].context.words().get(position).copied()
        })
    };
    let is_different = |&offset: &isize| {
        let [left, right] = get_words(offset).map(|word| word.map(|word| to_lowercase(word.form)));
        left != right
    };
    offsets.filter(is_different).min_by_key(|offset| offset.abs()).map(get_words)
}

/// Returns the phrase that the action of `side` builds or continues, where `other` takes another.
fn find_phrase(side: &Side<'_>, other: &Side<'_>) -> Option<Subject> {
    let Tree::Phrases(phrases) = &side.tree else { return None };
    let top = side.get_stack_item(0)?.words;
    let find_innermost =
        |words: TokenRange| phrases.iter().rposition(|phrase| phrase.words.contains_range(words));
    let index = match (side.action()?, other.action()?) {
        (Action::Unary(label), _) => {
            phrases.iter().rposition(|phrase| phrase.words == top && phrase.label == label)?
        }
        (_, Action::Unary(label)) => {
            let words = &side.context.words()[top.to_range()];
            let has_label = side.get_stack_item(0)?.label == label;
            let determiner = if has_label { "no second" } else { "no" };
            let subject = match find_innermost(top).filter(|&index| phrases[index].words == top) {
                Some(index) => Subject::from_phrase(side, index)?,
                None => Subject { range: words.first()?.range, ..Subject::from_step(side, other) },
            };
            let description =
                format!("{determiner} {} over {}", format_symbol(label), quote_words(words));
            return Some(Subject { description, label: None, ..subject });
        }
        (Action::Shift, _) => find_innermost(TokenRange { end: top.end + 1, ..top })?,
        _ => find_innermost(side.get_stack_item(1)?.words.cover(top))?,
    };
    Subject::from_phrase(side, index)
}

/// Returns the arcs that make the actions of `sides` differ. A side postpones an arc of the other
/// while the dependent has dependents of its own to come, so one of those may be the difference.
fn compare_arcs(sides: Sides<'_, '_>, arcs: [&[Option<Dependency>]; 2]) -> Option<[Subject; 2]> {
    let pairs =
        align_state_words(sides.map(|side| (side.context.derivation(), side.occurrence.position)));
    let mut pair_indices = arcs.map(|arcs| vec![None; arcs.len()]);
    for (pair_index, &[left, right]) in pairs.iter().enumerate() {
        pair_indices[0][left] = Some(pair_index);
        pair_indices[1][right] = Some(pair_index);
    }
    // `None` for the root, and `Some(None)` for a head that is in no pair.
    let find_head_pair = |side: usize, word: usize| {
        arcs[side][word].and_then(|arc| arc.head).map(|head| pair_indices[side][head as usize])
    };
    let attached_pairs: Vec<usize> =
        (0..2).filter_map(|side| pair_indices[side][find_dependent(sides[side])?]).collect();
    let has_attached_head = |side: usize, word: usize| {
        find_head_pair(side, word).flatten().is_some_and(|head| attached_pairs.contains(&head))
    };
    let compare_pair = |&[left, right]: &[usize; 2]| {
        let column = if find_head_pair(0, left) != find_head_pair(1, right) {
            Column::Head
        } else if arcs[0][left]?.relation != arcs[1][right]?.relation {
            Column::Deprel
        } else {
            return None;
        };
        Some([
            Subject::from_arc(sides[0], left, column)?,
            Subject::from_arc(sides[1], right, column)?,
        ])
    };
    // A dependent that only one side has, since the sentences continue differently.
    let find_unpaired_dependent = |side: usize| {
        let mut input = sides[side].context.derivation().arena().iter_input(sides[side].state());
        let word = input.find(|item| has_attached_head(side, item.head as usize))?.head as usize;
        let head = pairs[find_head_pair(side, word)??][1 - side];
        let mut other = Subject::from_arc(sides[1 - side], head, Column::Head)?;
        let head_word = quote_words(&sides[1 - side].context.words()[head..=head]);
        other.description = format!("{head_word} with no further dependent");
        other.label = None;
        let mut subjects = [Subject::from_arc(sides[side], word, Column::Head)?, other];
        subjects.rotate_left(side);
        Some(subjects)
    };
    let dependent_pairs =
        pairs.iter().filter(|pair| (0..2).any(|side| has_attached_head(side, pair[side])));
    let mut related_pairs =
        attached_pairs.iter().map(|&index| &pairs[index]).chain(dependent_pairs);
    related_pairs
        .find_map(compare_pair)
        .or_else(|| (0..2).find_map(find_unpaired_dependent))
        .or_else(|| pairs.iter().find_map(compare_pair))
}

/// Returns the index of the word that the action of `side` attaches or moves.
fn find_dependent(side: &Side<'_>) -> Option<usize> {
    let depth = match side.action()? {
        Action::Right(_) => 0,
        Action::Left(_) | Action::Swap => 1,
        _ => return None,
    };
    Some(side.get_stack_item(depth)?.head as usize)
}
