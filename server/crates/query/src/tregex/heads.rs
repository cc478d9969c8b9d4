//! Finds the head child of a phrase by the rules of Collins (1999), appendix A.

use crate::tregex::graph::PhraseGraph;
use crate::tregex::label::get_basic_category;

/// A search among the children of a phrase for one of a space-separated list of categories.
#[derive(Clone, Copy)]
enum HeadRule {
    /// The leftmost child with the first category that any child has.
    Left(&'static str),
    /// The rightmost child with the first category that any child has.
    Right(&'static str),
    /// The rightmost child with any of the categories.
    RightAny(&'static str),
}

const PUNCTUATION_CLASSES: [&str; 7] = ["''", "``", "-LRB-", "-RRB-", ".", ":", ","];

/// Returns the head child of `vertex`, or `None` if it has no children.
pub(super) fn find_head_child(graph: &PhraseGraph, vertex: usize) -> Option<usize> {
    let children: Vec<usize> = graph.iter_children(vertex).collect();
    let get_category = |vertex| get_basic_category(graph.get_label(vertex));
    let categories: Vec<&str> = children.iter().copied().map(get_category).collect();
    let rules = get_head_rules(get_category(vertex));
    let Some(index) = rules.iter().find_map(|rule| rule.find_child(&categories)) else {
        let is_head_initial = matches!(rules.last(), Some(HeadRule::Left(_)));
        return if is_head_initial { children.first() } else { children.last() }.copied();
    };
    // The head of a coordination is the conjunct before the conjunction.
    let is_conjunct = matches!(categories[..index], [.., previous, "CC" | "CONJP"]
        if !PUNCTUATION_CLASSES.contains(&previous));
    Some(children[if is_conjunct { index - 2 } else { index }])
}

impl HeadRule {
    fn find_child(self, categories: &[&str]) -> Option<usize> {
        let children = || categories.iter();
        match self {
            Self::Left(list) => {
                list.split(' ').find_map(|head| children().position(|&child| child == head))
            }
            Self::Right(list) => {
                list.split(' ').find_map(|head| children().rposition(|&child| child == head))
            }
            Self::RightAny(list) => {
                children().rposition(|&child| list.split(' ').any(|head| head == child))
            }
        }
    }
}

/// Returns the rules for a phrase of `category`, in order. If none finds a child, the head is the
/// first child in the direction of the last rule.
fn get_head_rules(category: &str) -> &'static [HeadRule] {
    use HeadRule::{Left, Right, RightAny};
    match category {
        "ADJP" => &[Left("NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB")],
        "ADVP" => &[Right("RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN")],
        "CONJP" => &[Right("CC RB IN")],
        "FRAG" | "UCP" | "X" => &[Right("")],
        "LST" => &[Right("LS :")],
        "NAC" => &[Left("NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW")],
        "NP" | "NML" => &[
            RightAny("NN NNP NNPS NNS NX POS JJR"),
            Left("NP"),
            RightAny("$ ADJP PRN"),
            Right("CD"),
            RightAny("JJ JJS RB QP"),
        ],
        "PP" => &[Right("IN TO VBG VBN RP FW")],
        "PRT" => &[Right("RP")],
        "QP" => &[Left("$ IN NNS NN JJ RB DT CD NCD QP JJR JJS")],
        "RRC" => &[Right("VP NP ADVP ADJP PP")],
        "S" => &[Left("TO IN VP S SBAR ADJP UCP NP")],
        "SBAR" => &[Left("WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG")],
        "SBARQ" => &[Left("SQ S SINV SBARQ FRAG")],
        "SINV" => &[Left("VBZ VBD VBP VB MD VP S SINV ADJP NP")],
        "SQ" => &[Left("VBZ VBD VBP VB MD VP SQ")],
        "VP" => &[Left("TO VBD VBN MD VBZ VB VBG VBP AUX AUXG VP ADJP NN NNS NP")],
        "WHADJP" => &[Left("CC WRB JJ ADJP")],
        "WHADVP" => &[Right("CC WRB")],
        "WHNP" => &[Left("WDT WP WP$ WHADJP WHPP WHNP")],
        "WHPP" => &[Right("IN TO FW")],
        _ => &[Left("")],
    }
}
