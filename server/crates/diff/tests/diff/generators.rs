//! Generates pairs of similar sentences in each format.

use fastrand::Rng;
use treewright_base::Symbol;
use treewright_syntax::{Action, Format, Layout, Structure, Word, write_sentence};

/// Generates a sentence from a source of choices.
type Generator = fn(&mut Choices) -> String;

pub const GENERATORS: [(Format, Generator); 2] =
    [(Format::Conllu, generate_conllu), (Format::Brackets, generate_brackets)];

/// A source of choices. Two sources with the same `shared` seed differ in about one of
/// `mutation_interval` choices.
pub struct Choices {
    shared: Rng,
    private: Rng,
    mutation_interval: usize,
}

impl Choices {
    pub fn create_pair(seed: u64) -> [Self; 2] {
        Self::create_sources(seed, [2, 10, 40][seed as usize % 3])
    }

    pub fn create_triple(seed: u64) -> [Self; 3] {
        Self::create_sources(seed, 40)
    }

    fn create_sources<const COUNT: usize>(seed: u64, mutation_interval: usize) -> [Self; COUNT] {
        std::array::from_fn(|index| Self {
            shared: Rng::with_seed(seed),
            private: Rng::with_seed(seed + ((index as u64 + 1) << 32)),
            mutation_interval,
        })
    }

    fn choose<T: Copy>(&mut self, values: &[T]) -> T {
        let shared_number = self.shared.u32(..);
        let is_mutated = self.private.usize(..self.mutation_interval) == 0;
        let number = if is_mutated { self.private.u32(..) } else { shared_number };
        values[number as usize % values.len()]
    }

    /// Chooses the words at `index`: none, one, or the same characters with other boundaries.
    fn choose_forms(&mut self, index: usize) -> &'static [&'static str] {
        const FORMS: [&[&str]; 8] =
            [&[], &["abc"], &["a", "bc"], &["ab", "c"], &["a"], &["d"], &["e"], &["f"]];
        self.choose(&FORMS[usize::from(index == 0)..])
    }
}

const POSITION_COUNT: usize = 6;

pub fn generate_wca_phrases(choices: &mut Choices) -> String {
    generate_wca(choices, [Action::Reduce, Action::Reduce], Some(Action::Unary))
}

pub fn generate_wca_dependencies(choices: &mut Choices) -> String {
    generate_wca(choices, [Action::Left, Action::Right], None)
}

/// Generates a finished derivation from shifts, `binary_actions` and `unary_action`.
fn generate_wca(
    choices: &mut Choices,
    binary_actions: [fn(Symbol) -> Action; 2],
    unary_action: Option<fn(Symbol) -> Action>,
) -> String {
    let mut words = vec![Word::new("first", Some("n"))];
    let mut actions = vec![Action::Shift];
    let mut stack_depth = 1;
    for index in 0..POSITION_COUNT {
        let class = choices.choose(&["n", "v"]);
        for form in choices.choose_forms(index) {
            words.push(Word::new(form, Some(class)));
            actions.push(Action::Shift);
            stack_depth += 1;
        }
        let label = Symbol::new(choices.choose(&["np", "vp", "s"]));
        let binary_action = choices.choose(&binary_actions)(label);
        let reduction_count = choices.choose(&[0, 1, 2]).min(stack_depth - 1);
        let reduction_count =
            if index + 1 == POSITION_COUNT { stack_depth - 1 } else { reduction_count };
        actions.extend(std::iter::repeat_n(binary_action, reduction_count));
        stack_depth -= reduction_count;
        actions.extend(choices.choose(&[None, None, unary_action]).map(|create| create(label)));
    }
    write_sentence(Layout::WcaRows, None, &words, &Structure::Actions(actions))
}

pub fn generate_brackets(choices: &mut Choices) -> String {
    const LABELS: [&str; 9] = ["", "", "", "NP", "NP-SBJ", "NP-1", "VP", "PP-LOC=2", "S-2"];
    const EMPTY_NODES: [&str; 5] =
        ["(NP (-NONE- *T*-1))", "(-NONE- 0)", "(S (NP-2 (-NONE- *)))", "(CODE x)", "(CODE y)"];
    let mut text = String::from("( (S");
    let mut depth = 0;
    for index in 0..POSITION_COUNT {
        let labels = [choices.choose(&LABELS), choices.choose(&LABELS)];
        let empty_node = choices.choose(&EMPTY_NODES);
        let has_empty_node = choices.choose(&[true, false, false]);
        let class = choices.choose(&["N", "V"]);
        let forms = choices.choose_forms(index);
        for label in labels.into_iter().filter(|label| !label.is_empty() && !forms.is_empty()) {
            text += &format!(" ({label}");
            depth += 1;
        }
        text.extend(forms.iter().map(|form| format!(" ({class} {form})")));
        if has_empty_node {
            text.extend([" ", empty_node]);
        }
        let closed_count = choices.choose(&[0, 1, 1, 2, 3]).min(depth);
        text += &")".repeat(closed_count);
        depth -= closed_count;
    }
    text + &")".repeat(depth + 1) + choices.choose(&["", " (ID a)", " (ID b)"]) + ")\n"
}

pub fn generate_conllu(choices: &mut Choices) -> String {
    const RELATIONS: [&str; 4] = ["nsubj", "obl", "case", "conj"];
    // Each word depends on one with a lower rank, so the heads form a tree.
    let mut positions = Vec::new();
    let mut ranks = Vec::new();
    for index in 0..POSITION_COUNT {
        let (forms, rank) = (choices.choose_forms(index), choices.choose(&[0, 1, 2, 3, 4]));
        ranks.extend(forms.iter().map(|_| rank));
        positions.push(forms);
    }
    let mut ids_by_rank: Vec<usize> = (1..=ranks.len()).collect();
    ids_by_rank.sort_by_key(|id| ranks[id - 1]);
    let mut text = String::from(choices.choose(&[
        "",
        "# sent_id = a\n",
        "# sent_id = b\n# note\n",
        "# other note\n",
    ]));
    let mut id = 0;
    for forms in positions {
        let has_token = choices.choose(&[true, false]);
        let has_empty_node = choices.choose(&[true, false, false, false, false]);
        let head_number = choices.choose(&[0, 1, 2, 3]);
        let relation = choices.choose(&RELATIONS);
        let arc_suffix = choices.choose(&["", "", ":in", "|{id}.1:dep"]);
        let cells = choices.choose(&["_\tX\t_\t_", "l\tX\tx\tA=B", "l\tADP\t_\tA=C|D=E"]);
        let misc = choices.choose(&["_", "Gloss=g", "Flag|Gloss=h"]);
        if has_token && forms.len() > 1 {
            text += &format!("{}-{}\t{}{}\n", id + 1, id + 2, forms.concat(), "\t_".repeat(8));
        }
        for (offset, form) in forms.iter().enumerate() {
            id += 1;
            let (head, relation) = match ids_by_rank.iter().position(|&other| other == id) {
                Some(count @ 1..) => (ids_by_rank[head_number % count], relation),
                _ => (0, "root"),
            };
            let has_empty_node = has_empty_node && offset + 1 == forms.len();
            let suffix = match arc_suffix.strip_prefix("|{id}") {
                Some(arc) if has_empty_node && head < id => format!("|{id}{arc}"),
                Some(_) => String::new(),
                None => arc_suffix.into(),
            };
            let arcs = format!("{head}:{relation}{suffix}");
            text += &format!("{id}\t{form}\t{cells}\t{head}\t{relation}\t{arcs}\t{misc}\n");
            if has_empty_node {
                text += &format!("{id}.1\te\t{cells}\t_\t_\t{id}:conj\t_\n");
            }
        }
    }
    text + "\n"
}
