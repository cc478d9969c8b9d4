//! Renders trees as a LaTeX document: phrases with `forest`, dependencies with `tikz-dependency`.

use treewright_base::{escape_control_characters, normalize_text};
use treewright_syntax::{AnnotationTree, NodeId, TreeKind};

use crate::drawing::Drawing;
use crate::elements::{ElementKind, find_gloss, format_leaf_class};
use crate::hierarchy::Hierarchy;

const PREAMBLE: &str = r"\documentclass[multi=treepage,border=6pt]{standalone}
\usepackage{iftex}
\ifPDFTeX \usepackage[T1]{fontenc} \else \usepackage{fontspec} \fi
\usepackage[linguistics]{forest}
\usepackage{tikz-dependency}
\newenvironment{treepage}{}{}
\begin{document}
";

/// The vertical distance between nested arcs, in `ex`.
const LEVEL_HEIGHT: usize = 3;

/// An arc between two columns of a `deptext`, which count from 0.
struct ColumnArc<'a> {
    /// The column of the head, or `None` for the root.
    source: Option<usize>,
    target: usize,
    label: &'a str,
}

/// Returns a LaTeX document with one page for each of `trees`.
pub fn render_latex_document(trees: &[AnnotationTree<'_>]) -> String {
    let mut document = String::from(PREAMBLE);
    for tree in trees {
        let hierarchy = Hierarchy::new(Drawing::new(tree));
        if let Some(id) = tree.find_sentence_id() {
            document += &format!("% {}\n", escape_latex(id.value));
        }
        document += "\\begin{treepage}\n";
        document += &match tree.kind() {
            TreeKind::Phrases => render_forest(&hierarchy),
            TreeKind::Dependencies => render_dependency(&hierarchy),
        };
        document += "\\end{treepage}\n";
    }
    document + "\\end{document}\n"
}

/// Returns a `forest` environment with one line for each node.
fn render_forest(hierarchy: &Hierarchy<'_>) -> String {
    let root = hierarchy.root();
    let has_phantom_root = hierarchy.items[root].children.len() != 1;
    let mut latex = String::from("\\begin{forest}");
    let mut open_items = Vec::new();
    for &item in hierarchy.preorder.iter().filter(|&&item| item != root || has_phantom_root) {
        while open_items.pop_if(|open| Some(*open) != hierarchy.items[item].parent).is_some() {
            latex.push(']');
        }
        let content = match hierarchy.get_node(item) {
            _ if hierarchy.is_leaf(item) => render_forest_leaf(hierarchy, item),
            Some(node) => format!("{{{}}}", escape_latex(&node.element.label)),
            None => ", phantom".into(),
        };
        latex += &format!("\n{}[{content}", "  ".repeat(open_items.len()));
        open_items.push(item);
    }
    latex + &"]".repeat(open_items.len()) + "\n\\end{forest}\n"
}

/// Returns the content of the node of `leaf`: its class, and its form as a child.
fn render_forest_leaf(hierarchy: &Hierarchy<'_>, leaf: usize) -> String {
    let [form, class, gloss] = format_leaf_cells(hierarchy, leaf);
    let separator = if gloss.is_empty() { "" } else { r"\\" };
    let word = format!("{{{form}{separator}{gloss}}}");
    if class.is_empty() { word } else { format!("{{{class}}} [{word}]") }
}

/// Returns a `dependency` environment, with the differing enhanced arcs below the words.
fn render_dependency(hierarchy: &Hierarchy<'_>) -> String {
    let columns: Vec<_> =
        (0..hierarchy.leaves.len()).map(|leaf| format_leaf_cells(hierarchy, leaf)).collect();
    let mut latex = String::from("\\begin{dependency}\n\\begin{deptext}[column sep=1em]\n");
    for row in (0..3).filter(|&row| columns.iter().any(|cells| !cells[row].is_empty())) {
        let cells: Vec<_> = columns.iter().map(|cells| format!("{{{}}}", cells[row])).collect();
        latex += &format!("{} \\\\\n", cells.join(" \\& "));
    }
    latex += "\\end{deptext}\n";
    for (index, node) in hierarchy.iter_nodes(ElementKind::MultiwordToken) {
        if let Some(leaves) = hierarchy.find_token_leaves(node.element.id) {
            let (first, last) = (leaves.start + 1, leaves.end);
            latex += &format!("\\wordgroup{{1}}{{{first}}}{{{last}}}{{token{index}}}\n");
        }
    }
    latex += &render_arcs(&collect_arcs(hierarchy, ElementKind::Arc), columns.len(), "");
    let enhanced_arcs = collect_arcs(hierarchy, ElementKind::EnhancedArc);
    latex + &render_arcs(&enhanced_arcs, columns.len(), "edge below, ") + "\\end{dependency}\n"
}

fn collect_arcs<'h>(hierarchy: &'h Hierarchy<'_>, kind: ElementKind) -> Vec<ColumnArc<'h>> {
    let mut arcs = Vec::new();
    for (_, node) in hierarchy.iter_nodes(kind) {
        let (source, target) =
            (hierarchy.find_source_item(node), hierarchy.find_item(node.element.id));
        let is_root = node.element.parent == Some(NodeId::SENTENCE);
        if let Some(target) = target.filter(|&target| source.map_or(is_root, |head| head != target))
        {
            arcs.push(ColumnArc { source, target, label: &node.element.label });
        }
    }
    // Each arc is drawn above the shorter ones that it overlaps, and a root above all.
    arcs.sort_by_key(|arc| arc.source.map_or(usize::MAX, |source| source.abs_diff(arc.target)));
    arcs
}

/// Returns the commands for `arcs`, which are sorted by length. `options` precede the height.
fn render_arcs(arcs: &[ColumnArc<'_>], column_count: usize, options: &str) -> String {
    // The level of the highest arc over the gap after each column.
    let mut gap_levels = vec![0; column_count];
    let mut latex = String::new();
    for &ColumnArc { source, target, label } in arcs {
        let gaps = source.map_or(0..column_count, |source| source.min(target)..source.max(target));
        let level = gap_levels[gaps.clone()].iter().max().unwrap_or(&0) + 1;
        gap_levels[gaps].fill(level);
        let command = if source.is_some() { "depedge" } else { "deproot" };
        let head = source.map(|source| format!("{{{}}}", source + 1)).unwrap_or_default();
        let height = level * LEVEL_HEIGHT;
        let (dependent, label) = (target + 1, escape_latex(label));
        latex += &format!(
            "\\{command}[{options}edge height={height}ex]{head}{{{dependent}}}{{{label}}}\n"
        );
    }
    latex
}

/// Returns the form, class and gloss of `leaf` as LaTeX. The last two may be empty.
fn format_leaf_cells(hierarchy: &Hierarchy<'_>, leaf: usize) -> [String; 3] {
    let (tree, leaf) = (hierarchy.drawing.tree, &hierarchy.leaves[leaf]);
    let gloss = find_gloss(tree, leaf.id).map(escape_latex);
    [
        escape_latex(&leaf.form),
        escape_latex(&format_leaf_class(tree, leaf.id)),
        gloss.map(|gloss| format!("\\textit{{{gloss}}}")).unwrap_or_default(),
    ]
}

/// Returns LaTeX that typesets `text` literally, with no commands, ligatures or line breaks.
fn escape_latex(text: &str) -> String {
    let mut latex = String::with_capacity(text.len());
    let text = normalize_text(text);
    let text = escape_control_characters(&text);
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '{' | '}' | '$' | '#' | '_' | '%' => latex.extend(['\\', character]),
            // `\&` separates the columns of a `deptext`.
            '&' => latex += r"\symbol{38}",
            '\\' => latex += r"\textbackslash{}",
            '^' => latex += r"\textasciicircum{}",
            '~' => latex += r"\textasciitilde{}",
            '<' => latex += r"\textless{}",
            '>' => latex += r"\textgreater{}",
            '|' => latex += r"\textbar{}",
            '"' => latex += r"\textquotedbl{}",
            '∅' => latex += r"$\emptyset$",
            '-' | ',' | '\'' | '`' if characters.peek() == Some(&character) => {
                latex.push(character);
                latex += r"\kern0pt{}";
            }
            _ => latex.push(character),
        }
    }
    latex
}
