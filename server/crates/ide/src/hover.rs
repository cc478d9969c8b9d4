//! Hovers: the parser's tree on a word or label, and the candidate actions on an action.

use treewright_base::{TextRange, format_count, format_probability};
use treewright_diff::TreeDifference;
use treewright_lint::messages::{describe_node, describe_window, format_symbol};
use treewright_lint::{CorpusLints, FileContext};
use treewright_parser::{Model, Parse};
use treewright_render::{
    CaseFrame, Drawing, ElementKind, Elements, Extent, Focus, format_display_text,
    render_paired_svg,
};
use treewright_syntax::{Format, Tree, TreeKind};
use treewright_workspace::SentenceContext;

use crate::element_details::{MAX_VALUE_COLUMNS, describe_element};
use crate::focus::{CursorTarget, find_cursor_target, find_step_focus, is_read_by_parser};
use crate::held_out::{
    HeldOutDisagreement, explain_held_out_confidence, find_held_out_disagreement,
};
use crate::model_status::{explain_missing_parser, filter_compatible_model};
use crate::parse_comparison::{ComparisonOutcome, ParseComparison, compare_with_parser};
use crate::steps::{CandidateView, TOP_CANDIDATE_COUNT, collect_step_candidates};

/// The maximum number of case frames in a hover.
const MAX_CASE_FRAMES: usize = 8;

/// The width of the bar for a probability of 1.
const BAR_COLUMNS: usize = 10;

/// The content of a hover. It is plain text, which the caller has to escape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    /// The text that the hover describes.
    pub range: TextRange,
    /// The sections, from top to bottom.
    pub sections: Vec<HoverSection>,
}

/// One section of a hover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HoverSection {
    /// A line that starts in bold.
    Heading {
        /// The bold text.
        title: String,
        /// The rest of the line, which may be empty.
        detail: String,
    },
    /// A paragraph.
    Paragraph(String),
    /// Lines in a monospace font.
    Preformatted(String),
    /// An SVG document.
    Svg(String),
}

/// The output format of the trees in a hover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeFormat {
    /// SVG images.
    Svg,
    /// Box-drawing characters.
    Text,
}

/// Returns the hover at `offset` of the file, or `None` if `offset` is outside every sentence.
pub fn compute_hover(
    file_context: FileContext<'_>,
    offset: usize,
    model: Option<&Model>,
    tree_format: TreeFormat,
) -> Option<Hover> {
    let context = SentenceContext::from_offset(file_context.corpus, file_context.file, offset)?;
    let model = filter_compatible_model(context.corpus, model);
    let block_offset = offset - context.offset();
    let legal_step_count = context.derivation().steps().len();
    let step_index = context.find_step_at(block_offset).filter(|&index| index <= legal_step_count);
    let tree = context.annotation_tree();
    let elements = Elements::new(tree);
    let mut cursor_sections = Vec::new();
    let CursorTarget { range, focus } = match step_index {
        Some(step_index) => {
            cursor_sections.extend(build_step_sections(&context, step_index, model));
            CursorTarget {
                range: context.get_step_range(step_index, None),
                focus: find_step_focus(&context, step_index),
            }
        }
        None => find_cursor_target(&context, &elements, block_offset)?,
    };
    let element = focus.and_then(|focus| elements.get(focus));
    let details = element.filter(|_| step_index.is_none()).map(|element| {
        (
            format_display_text(&element.label, MAX_VALUE_COLUMNS),
            describe_element(tree, &elements, element),
        )
    });
    let details = details.filter(|(_, detail)| !detail.is_empty());
    let annotated = Drawing { focus, has_footer: details.is_some(), ..Drawing::new(tree) };
    let mut sections = match element.filter(|element| !is_read_by_parser(tree, element)) {
        Some(element) => {
            let title = match (element.kind, tree.kind()) {
                (ElementKind::MultiwordToken, _) => "Multiword token",
                (ElementKind::Phrase, _) => "Empty phrase",
                (_, TreeKind::Phrases) => "Empty element",
                (_, TreeKind::Dependencies) => "Empty node",
            };
            let detail = "The parser does not read it.".into();
            vec![
                HoverSection::Heading { title: title.into(), detail },
                render_tree_section(annotated, tree_format),
            ]
        }
        None => build_tree_sections(&context, file_context.lints, annotated, model, tree_format),
    };
    if let Some((title, detail)) = details {
        cursor_sections.push(HoverSection::Heading { title, detail });
    }
    // After the heading and the first picture, where they need the least scrolling.
    sections.splice(2..2, cursor_sections);
    Some(Hover { range: range.offset_by(context.offset()), sections })
}

/// Returns a section that shows `drawing` in `tree_format`.
pub(crate) fn render_tree_section(drawing: Drawing<'_>, tree_format: TreeFormat) -> HoverSection {
    match tree_format {
        TreeFormat::Svg => HoverSection::Svg(drawing.render_svg(Extent::Hover)),
        TreeFormat::Text => HoverSection::Preformatted(drawing.render_text_excerpt()),
    }
}

/// Returns sections that show the two trees side by side if that layout shows a difference, and
/// otherwise one below the other.
fn render_tree_pair(
    parsed: Drawing<'_>,
    annotated: Drawing<'_>,
    tree_format: TreeFormat,
) -> Vec<HoverSection> {
    if tree_format == TreeFormat::Svg
        && let Some(svg) = render_paired_svg([("Parser", parsed), ("Annotated", annotated)])
    {
        return vec![HoverSection::Svg(svg)];
    }
    vec![
        render_tree_section(parsed, tree_format),
        HoverSection::Heading { title: "Annotated".into(), detail: String::new() },
        render_tree_section(annotated, tree_format),
    ]
}

/// Returns the sections with the window and the candidate actions of step `step_index`.
fn build_step_sections(
    context: &SentenceContext<'_>,
    step_index: usize,
    model: Option<&Model>,
) -> [HoverSection; 2] {
    let (corpus, derivation) = (context.corpus, context.derivation());
    let candidates =
        collect_step_candidates(corpus, derivation, context.words(), step_index, model);
    let lines: Vec<String> = candidates.iter().map(format_candidate).collect();
    [
        HoverSection::Heading {
            title: format!("Window ({})", describe_window(context, step_index)),
            detail: "The parser sees this stack * input, and chooses:".into(),
        },
        HoverSection::Preformatted(lines.join("\n")),
    ]
}

fn format_candidate(candidate: &CandidateView) -> String {
    let bar_length = (candidate.probability.unwrap_or(0.0) * BAR_COLUMNS as f32).round() as usize;
    let bar = "█".repeat(bar_length);
    format!(
        "{bar:·<BAR_COLUMNS$} {:>4}  {} · {}× in the corpus{}",
        candidate.percentage.as_deref().unwrap_or("–"),
        candidate.action,
        format_count(candidate.corpus_count as usize),
        if candidate.is_taken { "  ← here" } else { "" },
    )
}

/// Returns the sections about the whole sentence, starting with a heading and a picture.
/// `annotated` is the drawing of the annotated tree.
fn build_tree_sections(
    context: &SentenceContext<'_>,
    lints: &CorpusLints,
    annotated: Drawing<'_>,
    model: Option<&Model>,
    tree_format: TreeFormat,
) -> Vec<HoverSection> {
    let comparison = model.and_then(|model| compare_with_parser(context, model));
    let (Some(model), Some(comparison)) = (model, comparison) else {
        let detail = explain_missing_parser(context.corpus).into();
        return vec![
            HoverSection::Heading { title: "Annotated".into(), detail },
            render_tree_section(annotated, tree_format),
        ];
    };
    let ParseComparison { parse, annotated_tree, .. } = &comparison;
    let Drawing { focus, has_footer, .. } = annotated;
    let parse_focus = focus.map(|focus| comparison.map_focus_to_parse(focus));
    // Editors show only the first lines without scrolling, so the heading describes the focus.
    let detail = parse_focus.and_then(|focus| describe_focused_node(parse, focus));
    let mut sections = vec![HoverSection::Heading {
        title: comparison.format_heading(),
        detail: detail.unwrap_or_default(),
    }];
    let parsed = Drawing { has_footer, ..comparison.build_drawing(parse_focus) };
    match comparison.outcome {
        ComparisonOutcome::Different(_) => {
            let difference_mask = TreeDifference::compute_mask(annotated_tree, &parse.tree);
            let annotated = Drawing { difference_mask: &difference_mask, ..annotated };
            sections.extend(render_tree_pair(parsed, annotated, tree_format));
        }
        ComparisonOutcome::Equal => {
            let drawing = Drawing { confidence: parsed.confidence, ..annotated };
            sections.push(render_tree_section(drawing, tree_format));
        }
        ComparisonOutcome::Proposal => sections.push(render_tree_section(parsed, tree_format)),
    }
    sections.extend(build_held_out_section(context, lints));
    if let Some(Focus::Word(word_index)) = focus {
        sections.extend(build_class_section(context, word_index, model));
    }
    if context.format() == Format::Wca {
        sections.extend(build_case_frame_section(context, &comparison));
    }
    sections.push(HoverSection::Paragraph(comparison.explain_confidence()));
    sections
}

/// Describes the phrase or arc of `parse` at `focus`, with its confidence.
fn describe_focused_node(parse: &Parse, focus: Focus) -> Option<String> {
    let node = match (&parse.tree, focus) {
        (Tree::Phrases(phrases), Focus::Word(word_index)) => {
            phrases.iter().rposition(|phrase| phrase.words.to_range().contains(&word_index))?
        }
        (_, Focus::Word(node) | Focus::Node(node)) => node,
    };
    let (_, description) = describe_node(&parse.words, &parse.tree, node)?;
    Some(format!("{description}: {}", format_probability(parse.confidence.nodes[node])))
}

/// Returns a section with the first difference of a confident held-out prediction.
fn build_held_out_section(
    context: &SentenceContext<'_>,
    lints: &CorpusLints,
) -> Option<HoverSection> {
    let HeldOutDisagreement { prediction, difference } =
        find_held_out_disagreement(context, lints)?;
    let words = context.words();
    let description = match difference.left_node {
        Some(predicted_node) => describe_node(words, prediction.tree, predicted_node)?.1,
        None => {
            format!("no {}", describe_node(words, &context.build_tree(), difference.right_node?)?.1)
        }
    };
    Some(HoverSection::Heading {
        title: format!("The other sentences suggest {description}"),
        detail: explain_held_out_confidence(prediction.confidence),
    })
}

/// Returns a section with the tagger's best classes for word `word_index`, if it has no class.
fn build_class_section(
    context: &SentenceContext<'_>,
    word_index: usize,
    model: &Model,
) -> Option<HoverSection> {
    if context.words()[word_index].class.is_some() {
        return None;
    }
    let classes: Vec<String> = model
        .rank_classes(context.words(), word_index)
        .into_iter()
        .take(TOP_CANDIDATE_COUNT)
        .map(|(class, probability)| {
            format!("{} {}", format_symbol(class), format_probability(probability))
        })
        .collect();
    if classes.is_empty() {
        return None;
    }
    Some(HoverSection::Paragraph(format!("Likely classes: {}", classes.join(", "))))
}

/// Returns a section with one line for each head, which lists its dependents by relation.
fn build_case_frame_section(
    context: &SentenceContext<'_>,
    comparison: &ParseComparison,
) -> Option<HoverSection> {
    let drawing = if context.is_finished() {
        Drawing::new(context.annotation_tree())
    } else {
        comparison.build_drawing(None)
    };
    let format_frame = |frame: &CaseFrame| {
        let dependents: Vec<String> = frame
            .dependents
            .iter()
            .map(|(relation, phrase)| format!("{}: {phrase}", format_symbol(*relation)))
            .collect();
        format!("{}({})", format_symbol(context.words()[frame.head].form), dependents.join(", "))
    };
    let frames = drawing.collect_case_frames();
    let lines: Vec<String> = frames.iter().take(MAX_CASE_FRAMES).map(format_frame).collect();
    (!lines.is_empty()).then(|| HoverSection::Preformatted(lines.join("\n")))
}
