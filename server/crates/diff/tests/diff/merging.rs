//! The three-way merge.

use fastrand::Rng;
use treewright_diff::{MergedText, merge_documents};
use treewright_syntax::Format;

use crate::documents::{build_conllu, build_first_tree, describe_differences, read_document};
use crate::generators::{Choices, GENERATORS};
use crate::random_edits::Corpus;

fn merge_texts(format: Format, texts: [&str; 3]) -> Option<MergedText> {
    merge_documents(texts.map(|text| read_document(format, text)).each_ref(), 7)
}

fn merge_brackets(base: &str, ours: &str, theirs: &str) -> String {
    merge_texts(Format::Brackets, [base, ours, theirs]).unwrap().text
}

fn count_conflicts(rows: [&str; 3]) -> usize {
    let [base, ours, theirs] = rows.map(build_conllu);
    merge_texts(Format::Conllu, [&base, &ours, &theirs]).unwrap().conflict_count
}

#[test]
fn merging_disjoint_edits_equals_applying_both() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let corpus = Corpus::generate(&mut rng);
        let edits = corpus.choose_edits(&mut rng);
        let (ours, theirs): (Vec<_>, Vec<_>) = edits.iter().partition(|_| rng.bool());
        let [base, ours, theirs, expected] =
            [&[][..], &ours, &theirs, &edits].map(|edits| corpus.write_text(edits));
        let actual = merge_texts(corpus.format, [&base, &ours, &theirs]).unwrap().text;
        assert!(actual == expected, "seed {seed}\n{actual}\n{expected}");
    }
}

#[test]
fn merge_without_a_conflict_restores_no_value_that_a_side_changed() {
    for (format, generate_sentence) in GENERATORS {
        let mut clean_count = 0;
        for seed in 0..400 {
            let texts =
                Choices::create_triple(seed).map(|mut choices| generate_sentence(&mut choices));
            let Some(merged) = merge_texts(format, texts.each_ref().map(String::as_str)) else {
                continue;
            };
            let merged = read_document(format, &merged.text);
            if merged.blocks().len() > 1 || !merged.blocks()[0].errors.is_empty() {
                continue;
            }
            clean_count += 1;
            let documents = texts.each_ref().map(|text| read_document(format, text));
            let [base, ours, theirs] = documents.each_ref().map(build_first_tree);
            let actual = describe_differences(&base, &build_first_tree(&merged));
            let is_label = |text: &String| {
                ["Upos", "Lemma", "Relation", "Class"].iter().any(|kind| text.starts_with(kind))
            };
            for expected in
                [&ours, &theirs].iter().flat_map(|side| describe_differences(&base, side))
            {
                assert!(
                    !is_label(&expected) || actual.contains(&expected),
                    "seed {seed}: {expected}\n{}",
                    texts.join("\n")
                );
            }
        }
        assert!(clean_count > 100, "only {clean_count} merges were clean");
    }
}

#[test]
fn insertions_on_both_sides_update_the_text_and_the_enhanced_graph() {
    let [base, ours, theirs, expected] = [
        ("a b", "1 a 0 root 0:root; 2 b 1 obj 1:obj"),
        ("x a b", "1 x 2 det 2:det; 2 a 0 root 0:root; 3 b 2 obj 2:obj"),
        ("a b y", "1 a 0 root 0:root; 2 b 1 obl 1:obl:y; 3 y 2 case 2:case"),
        ("x a b y", "1 x 2 det 2:det; 2 a 0 root 0:root; 3 b 2 obl 2:obl:y; 4 y 3 case 3:case"),
    ]
    .map(|(text, rows)| format!("# text = {text}\n{}", build_conllu(rows)));
    assert_eq!(merge_texts(Format::Conllu, [&base, &ours, &theirs]).unwrap().text, expected);
}

#[test]
fn dependent_changes_conflict() {
    let base = "1 a 0 root; 2 b 1 obj; 3 c 1 obl";
    for (ours, theirs) in [
        ("1 a 0 root; 2 b 1 iobj; 3 c 1 obl", "1 a 0 root; 2 b 1 nsubj; 3 c 1 obl"),
        ("1 a 0 root; 2 b 3 obj; 3 c 1 obl", "1 a 0 root; 2 b 1 obj; 3 c 2 obl"),
        ("1 a 0 root; 2 b 1 obj", "1 a 0 root; 2 b 1 obj; 3 c 1 nmod"),
        ("1 a 0 root; 2 b 1 obj", "1 a 0 root; 2 b 3 obj; 3 c 1 obl"),
        (&format!("{base}; 4 x 1 dep"), &format!("{base}; 4 y 1 dep")),
    ] {
        assert_eq!(count_conflicts([base, ours, theirs]), 1, "{ours} / {theirs}");
        assert_eq!(count_conflicts([base, theirs, ours]), 1, "{theirs} / {ours}");
    }
}

#[test]
fn change_that_both_sides_make_is_made_once() {
    let actual = merge_brackets(
        "(S (N a) (V b))\n",
        "(S (D x) (P a) (V b))\n(S (N new))\n",
        "(S (D x) (N a) (P b))\n(S (N new))\n(S (N last))\n",
    );
    assert_eq!(actual, "(S (D x) (P a) (P b))\n(S (N new))\n(S (N last))\n");
}

#[test]
fn conflict_markers_enclose_only_the_sentence() {
    let actual = merge_brackets(
        "(S (N a))\n(S (N b))\n(S (N c))\n",
        "(S (V a))\n(S (V b))\n(S (N c))\n",
        "(S (N a))\n(S (P b))\n(S (P c))\n",
    );
    let conflict = "<<<<<<< ours\n(S (V b))\n=======\n(S (P b))\n>>>>>>> theirs\n";
    assert_eq!(actual, format!("(S (V a))\n{conflict}(S (P c))\n"));
}

#[test]
fn removed_sentence_conflicts_with_its_change() {
    let actual = merge_brackets("(S (N a))\n(S (N b))\n", "(S (N a))\n", "(S (N a))\n(S (V b))\n");
    assert_eq!(actual, "(S (N a))\n<<<<<<< ours\n=======\n(S (V b))\n>>>>>>> theirs\n");
}

#[test]
fn joined_sentences_conflict_as_a_whole_with_a_change_of_either() {
    let [first, second] = ["(S (D a) (N b))\n", "(S (D c) (N d))\n"];
    let (joined, last) = ("(S (D a) (N b) (D c) (N d))\n", "(S (N last))\n");
    let (base, ours) = ([first, second, last].concat(), [joined, last].concat());
    for theirs in [first.to_owned(), [first, "(S (D c) (V d))\n"].concat()] {
        assert_eq!(
            merge_brackets(&base, &ours, &[&theirs, last].concat()),
            format!("<<<<<<< ours\n{joined}=======\n{theirs}>>>>>>> theirs\n{last}")
        );
    }
    let changed_last = "(S (V last))\n";
    let actual = merge_brackets(&base, &ours, &[first, second, changed_last].concat());
    assert_eq!(actual, [joined, changed_last].concat());
}

#[test]
fn moved_sentence_keeps_the_change_of_the_other_side() {
    let actual = merge_brackets(
        "(S (N a))\n(S (N b))\n(S (N c))",
        "(S (N c))\n(S (N a))\n(S (N b))\n",
        "(S (N a))\n(S (N b))\n(S (V c))",
    );
    assert_eq!(actual, "(S (V c))\n(S (N a))\n(S (N b))\n");
}

#[test]
fn comment_beside_a_tree_is_kept() {
    let actual =
        merge_brackets("(S (N a) (N b))\n", "(S (V a) (N b))\n", ";; note\n(S (N a) (V b))\n");
    assert_eq!(actual, ";; note\n(S (V a) (V b))\n");
}

#[test]
fn unreadable_text_that_both_sides_change_is_not_merged() {
    assert_eq!(merge_texts(Format::Conllu, ["a\nb\n", "x\nb\n", "a\ny\n"]), None);
}

#[test]
fn trace_with_two_antecedents_or_none_conflicts() {
    let format_tree = |[subject, first, second, object]: [&str; 4]| {
        format!(
            "(S (NP{subject} (N a)) (-NONE- *{first}) (V b) (-NONE- *PRO*{second}) (NP{object} (N c)))\n"
        )
    };
    for (versions, expected) in [
        ([["", "", "", ""], ["-1", "-1", "", ""], ["", "-1", "", "-1"]], 1),
        ([["-1", "-1", "", ""], ["", "", "", ""], ["-1", "-1", "-1", ""]], 1),
        ([["", "", "", ""], ["-1", "-1", "", ""], ["-1", "", "-1", ""]], 0),
        ([["", "", "", ""], ["-1", "-1", "", ""], ["", "", "-1", "-1"]], 0),
    ] {
        let texts = versions.map(format_tree);
        let merged = merge_texts(Format::Brackets, texts.each_ref().map(String::as_str)).unwrap();
        assert_eq!(merged.conflict_count, expected, "{}", merged.text);
    }
}

#[test]
fn headers_stay_once_above_the_first_sentence() {
    let header = "# global.columns = ID FORM UPOS HEAD DEPREL\n# newdoc id = d\n";
    let format_file = |words: &str| {
        let format_row = |word: &str| format!("1\t{}\t0\troot\n\n", word.replace('/', "\t"));
        header.to_owned() + &words.split(' ').map(format_row).collect::<String>()
    };
    for texts in [
        ["a/N", "x/N a/N", "y/N a/N", "x/N y/N a/N"],
        ["a/N b/N", "b/N", "a/N b/V", "b/V"],
        ["a/N b/N", "a/N b/V", "x/N a/N b/N", "x/N a/N b/V"],
    ] {
        let [base, ours, theirs, expected] = texts.map(format_file);
        assert_eq!(merge_texts(Format::Conllu, [&base, &ours, &theirs]).unwrap().text, expected);
    }
    let [base, ours, theirs] = ["a/N", "a/V", "a/X"].map(format_file);
    let conflict = merge_texts(Format::Conllu, [&base, &ours, &theirs]).unwrap().text;
    assert!(conflict.starts_with("# global.columns") && conflict.matches("global").count() == 1);
}

#[test]
fn sorted_features_survive_a_change_by_either_side() {
    let base = "1\ta\t_\tN\t_\tB=1|A=1\t0\troot\t_\t_\n2\tb\t_\tN\t_\t_\t1\tdep\t_\t_\n\n";
    let (sorted, relabelled) = (base.replace("B=1|A=1", "A=1|B=1"), base.replace("dep", "obj"));
    for [ours, theirs] in [[&sorted, &relabelled], [&relabelled, &sorted]] {
        let merged = merge_texts(Format::Conllu, [base, ours, theirs]).unwrap();
        assert_eq!(merged.text, sorted.replace("dep", "obj"));
    }
}

#[test]
fn paragraph_ids_of_other_documents_and_deliberate_repetitions_stay() {
    let format_document = |id: &str| {
        format!("# newdoc id = {id}\n# newpar id = p1\n{}", build_conllu(&format!("1 {id} 0 root")))
    };
    let repeated = format_document("a") + &format_document("a").replace("\ta\t", "\tb\t");
    for base in [format_document("a"), repeated] {
        let [ours, theirs] = ["x", "y"].map(|id| base.clone() + &format_document(id));
        let expected = ours.clone() + &format_document("y");
        assert_eq!(merge_texts(Format::Conllu, [&base, &ours, &theirs]).unwrap().text, expected);
    }
}
