//! The hover on an example of a grammar file.

use treewright_base::{FileId, escape_control_characters, format_quantity};
use treewright_deterministic::{DeterministicModel, Step, TemplateGrammar};
use treewright_render::{Drawing, Focus};

use crate::hover::{Hover, HoverSection, TreeFormat, render_tree_section};
use crate::template_grammar::examples::{
    SYMBOLIC_PARSE_HEADING, UNTRAINED_NOTE, build_annotation_tree, find_example_at,
    parse_with_network,
};

/// The maximum number of steps in a hover.
const MAX_STEPS: usize = 120;

/// Returns a hover with the tree and the steps of the example at `offset` of `file`. Without a
/// `model`, it shows the symbolic parse.
pub fn compute_hover(
    grammar: &TemplateGrammar,
    file: FileId,
    offset: usize,
    model: Option<&DeterministicModel>,
    tree_format: TreeFormat,
) -> Option<Hover> {
    let example = find_example_at(grammar, file, offset)?;
    let words = &example.words;
    // The steps of a parse refer to the grammar that the model was trained on, which may be older.
    let grammar = model.map_or(grammar, |model| model.grammar());
    let (heading, parse) = match model.map(|model| parse_with_network(model, words)) {
        Some(network_parse) => {
            let title = network_parse.format_heading();
            let heading = HoverSection::Heading { title, detail: network_parse.explanation };
            (heading, network_parse.parse)
        }
        None => {
            let title = SYMBOLIC_PARSE_HEADING.into();
            let heading = HoverSection::Heading { title, detail: UNTRAINED_NOTE.into() };
            (heading, grammar.parse_symbolically(words))
        }
    };
    let word_index = words.iter().position(|word| word.range.contains_inclusive(offset));
    let leaf_index = word_index.and_then(|word_index| {
        parse.structure.word_indices.iter().position(|&position| position == Some(word_index))
    });
    let tree = build_annotation_tree(&parse);
    let drawing = Drawing { focus: leaf_index.map(Focus::Word), ..Drawing::new(&tree) };
    Some(Hover {
        range: word_index.map_or(example.location.range, |word_index| words[word_index].range),
        sections: vec![
            heading,
            render_tree_section(drawing, tree_format),
            HoverSection::Preformatted(format_step_table(&parse.steps, grammar)),
        ],
    })
}

/// Returns a table with one row for each of `steps`: its action, its error, and the nearest
/// template with its unmet constraints.
fn format_step_table(steps: &[Step], grammar: &TemplateGrammar) -> String {
    let shown_steps = &steps[..steps.len().min(MAX_STEPS)];
    let action_width = shown_steps
        .iter()
        .map(|step| step.format_action(grammar).chars().count())
        .fold("Action".len(), usize::max);
    let mut rows = vec![format!("    {:action_width$}  Error  Nearest template", "Action")];
    for (step_number, step) in (1..).zip(shown_steps) {
        let template = match step.find_nearest_template(grammar) {
            Some((template, unmet)) if unmet.is_empty() => template.name.to_string(),
            Some((template, unmet)) => format!("{}, but for {unmet}", template.name),
            None => String::new(),
        };
        let action = step.format_action(grammar);
        let row =
            format!("{step_number:>3} {action:action_width$}  {:5.2}  {template}", step.error);
        rows.push(escape_control_characters(&row).into_owned());
    }
    if steps.len() > MAX_STEPS {
        rows.push(format!("    … and {}", format_quantity(steps.len() - MAX_STEPS, "more step")));
    }
    rows.join("\n")
}
