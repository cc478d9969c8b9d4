//! The `convert` command.

use crate::project::{DOG_SENTENCE, TestProject, get_example_path};

/// Converts a file `name` containing `text` to the format `target`. Returns `(stdout, stderr)`.
#[track_caller]
fn convert_text(name: &str, text: &str, target: &str) -> (String, String) {
    let output = TestProject::new(&[(name, text)]).run_command(&["convert", name, "--to", target]);
    assert_eq!(output.status, 0, "{output:?}");
    (output.stdout, output.stderr)
}

#[test]
fn converting_between_wca_layouts_keeps_comments_senses_and_blanks() {
    let rows = "# notes\n\n# why\n# id = a\na   x%1  shift\nbb  _\n\n";
    let lines = "# notes\n\n# why\n# id = a\nword:   a   bb\nclass:  x%1 _\naction: shift\n\n";
    assert_eq!(convert_text("a.wca", rows, "wca-lines"), (lines.into(), String::new()));
    assert_eq!(convert_text("a.wca", lines, "wca"), (rows.into(), String::new()));
}

#[test]
fn a_tree_round_trips_through_wca_and_losses_are_reported() {
    let tree = "( (S (NP-SBJ-1 (D a) (A b) (N -LRB-)) (VP (V c) (NP (-NONE- *-1))) (, ,)))\n";
    let (actions, note) = convert_text("a.mrg", tree, "wca");
    assert_eq!(note, "Left out: function tags, indices, traces.\n");
    let bare_tree = "(S (NP (D a) (A b) (N -LRB-)) (VP (V c)) (, ,))\n";
    assert_eq!(convert_text("a.wca", &actions, "penn"), (bare_tree.into(), String::new()));
}

#[test]
fn crossing_arcs_round_trip_through_wca() {
    let build_row = |id, head, relation| format!("{id}\tw\t_\tX\t_\t_\t{head}\t{relation}\t_\t_\n");
    let rows =
        [build_row(1, 3, "a"), build_row(2, 4, "b"), build_row(3, 0, "root"), build_row(4, 3, "c")]
            .concat();
    let text = format!("# sent_id = s\n# text = w w w w\n{rows}\n");
    let (actions, note) = convert_text("a.conllu", &text.replace("w\t_", "w\tlemma"), "wca");
    assert_eq!(note, "Left out: lemmas.\n");
    assert_eq!(convert_text("a.wca", &actions, "conllu"), (text, String::new()));
}

#[test]
fn a_structure_that_the_target_format_lacks_is_rejected() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE), ("b.wca", "a x\\ y shift\n")]);
    for (path, target, reason) in [
        ("a.wca", "conllu", "a.wca: line 1: this sentence has phrase structure"),
        (&get_example_path("case"), "penn", "has dependency structure"),
        ("b.wca", "penn", "cannot represent `x y`"),
    ] {
        let output = project.run_command(&["convert", path, "--to", target]);
        assert!(
            output.status == 2 && output.stdout.is_empty() && output.stderr.contains(reason),
            "{output:?}"
        );
    }
}

#[test]
fn an_invalid_sentence_is_reported_and_the_rest_is_converted() {
    let project =
        TestProject::new(&[("a.wca", &format!("a x shfit\n\na x reduce np\n\n{DOG_SENTENCE}"))]);
    let output = project.run_command(&["convert", "a.wca", "--to", "penn"]);
    assert_eq!(
        (output.status, output.stdout.as_str()),
        (2, "(snt (np (art the) (n dog)) (v ran))\n")
    );
    assert!(
        output.stderr.contains("a.wca:1:5") && output.stderr.contains("a.wca:3:5"),
        "{output:?}"
    );
}

#[test]
fn partial_structure_is_kept_or_reported() {
    let tree = "(S (_ (D the) (N dog)) (V ran))\n";
    assert_eq!(convert_text("a.mrg", tree, "penn"), (tree.into(), String::new()));
    let rows = "1\ta\t_\tN\t_\t_\t2\t_\t_\t_\n2\tb\t_\tV\t_\t_\t0\tPred\t_\t_\n";
    assert_eq!(convert_text("a.conllu", rows, "conllu"), (format!("{rows}\n"), String::new()));
    assert_eq!(
        convert_text("a.conllu", rows, "wca").1,
        "Left out: heads with no relation and relations with no head, the relations of roots, \
         the structure of unfinished sentences.\n"
    );
}

#[test]
fn mixed_phrase_and_dependency_structure_is_rejected() {
    let project = TestProject::new(&[("a.mrg", "(S (N dogs) (V ran))\n")]);
    assert!(
        project
            .run_expecting_failure(&["convert", "a.mrg", &get_example_path("case"), "--to", "wca"])
            .contains("mix")
    );
}

#[test]
fn corpus_commands_reject_a_template_grammar() {
    let (project, grammar) = (TestProject::new(&[]), get_example_path("cdp/small"));
    for command in [&["convert", "--to", "penn"][..], &["rules"], &["audit"]] {
        assert!(
            project
                .run_expecting_failure(&[command, &[&grammar]].concat())
                .contains("is a template grammar")
        );
    }
}

#[test]
fn a_bracketed_tree_keeps_everything_on_one_line() {
    let tree = ";; note\n( (IP (NP-SBJ-1 (N##n=p## dogs-dog (CODE x)))\n  (NP *T*-1)\n  (V ran-run))\n (ID a,1))\n";
    let line = ";; note\n( (IP (NP-SBJ-1 (N##n=p## dogs-dog (CODE x))) (NP *T*-1) (V ran-run)) (ID a,1))\n";
    assert_eq!(convert_text("a.psd", tree, "penn"), (line.into(), String::new()));
    let (actions, note) = convert_text("a.psd", tree, "wca");
    assert!(actions.starts_with("# id = a,1\n# note\ndogs "), "{actions}");
    for omission in ["function tags", "indices", "lemmas", "traces"] {
        assert!(note.contains(omission), "{note}");
    }
    let tree = ";; note\n( (IP (NP (N dogs)) (V ran)) (ID a,1))\n";
    assert_eq!(convert_text("a.wca", &actions, "penn"), (tree.into(), String::new()));
}

#[test]
fn conllu_keeps_its_standard_columns_and_names_the_others() {
    let text = "# sent_id = s\n# text = ab\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n\
                1\ta\tl\tN\tx\tA=B\t2\tobj\t2:obj\tG=g\n2\tb\t_\tV\t_\t_\t0\troot\t0:root\t_\n\n";
    assert_eq!(convert_text("a.conllu", text, "conllu"), (text.into(), String::new()));
    assert_eq!(
        convert_text("a.conllu", text, "wca").1,
        "Left out: XPOS tags, enhanced dependencies, features, lemmas, multiword tokens, the MISC column.\n"
    );
    assert_eq!(
        convert_text("a.conllu", "# global.columns = ID FORM X:TAG\n1\ta\tB\n", "conllu"),
        ("1\ta\t_\t_\t_\t_\t_\t_\t_\t_\n\n".into(), "Left out: project-specific columns.\n".into())
    );
}

#[test]
fn lemmas_become_leaves_only_if_they_read_back() {
    let build_rows = |word_count| {
        let rows = (1..=word_count).map(|id| format!("{id}\tab\ta\tN\t_\t_\t_\t_\t_\t_\n"));
        format!("# text ={}\n{}\n", " ab".repeat(word_count), rows.collect::<String>())
    };
    let (tree, note) = convert_text("a.conllu", &build_rows(6), "penn");
    assert!(tree.ends_with(" (N ab-a))\n") && note.is_empty(), "{tree}{note}");
    assert_eq!(convert_text("a.psd", &tree, "conllu"), (build_rows(6), String::new()));
    assert_eq!(
        convert_text("a.conllu", &build_rows(1), "penn"),
        (";; text = ab\n(N ab)\n".into(), "Left out: lemmas.\n".into())
    );
}

#[test]
fn the_text_comment_restores_the_spacing_in_conllu() {
    let (rows, note) = convert_text("a.wca", "# text = a!\na x\n! y\n", "conllu");
    assert!(rows.starts_with("# text = a!\n1\ta\t_\tx\t_\t_\t_\t_\t_\tSpaceAfter=No\n"), "{rows}");
    assert_eq!(note, "");
}

#[test]
fn dialects_that_one_file_cannot_combine_are_rejected() {
    let lemmas = "(S (N a-a) (N b-b))\n".repeat(6);
    let project =
        TestProject::new(&[("a.psd", &lemmas), ("b.mrg", "(S (N e-mail))\n(S (N a) (N b))\n")]);
    let message = project.run_expecting_failure(&["convert", "a.psd", "b.mrg", "--to", "penn"]);
    assert!(message.contains("b.mrg: line 1: among the other sentences"), "{message}");
}

#[test]
fn plain_trees_have_only_words_classes_phrases_and_function_tags() {
    let text = ";; note\n( (S (NP-SBJ-1 (N mice))\n (VP (V ran) (NP (-NONE- *-1)))) (ID s1))\n";
    let project = TestProject::new(&[("a.mrg", text)]);
    let output = project.run_command(&["convert", "a.mrg", "--to", "penn", "--plain"]);
    assert_eq!(output.stdout, "(S (NP-SBJ (N mice)) (VP (V ran)))\n");
    assert!(output.stderr.contains("comments, indices, sentence IDs, traces"), "{}", output.stderr);
    let message = project.run_expecting_failure(&["convert", "a.mrg", "--to", "wca", "--plain"]);
    assert!(message.contains("`--plain` requires `--to penn`"), "{message}");
}

const GLOSSED_SENTENCE: &str = "# sent_id = s_1\n\
    1-2\tal\t_\t_\t_\t_\t_\t_\t_\t_\n\
    1\ta\t_\tADP\t_\t_\t3\tcase\t3:case\tGloss=to\n\
    2\tel\t_\tDET\t_\t_\t3\tdet\t3:det|1:dep\tGloss=the\n\
    3\t\\R&D%\t_\tNOUN\t_\t_\t0\troot\t0:root\t_\n\n";

#[test]
fn dependencies_are_drawn_in_latex_with_glosses_and_literal_text() {
    insta::assert_snapshot!(convert_text("a.conllu", GLOSSED_SENTENCE, "latex").0, @r"
    \documentclass[multi=treepage,border=6pt]{standalone}
    \usepackage{iftex}
    \ifPDFTeX \usepackage[T1]{fontenc} \else \usepackage{fontspec} \fi
    \usepackage[linguistics]{forest}
    \usepackage{tikz-dependency}
    \newenvironment{treepage}{}{}
    \begin{document}
    % s\_1
    \begin{treepage}
    \begin{dependency}
    \begin{deptext}[column sep=1em]
    {a} \& {el} \& {\textbackslash{}R\symbol{38}D\%} \\
    {ADP} \& {DET} \& {NOUN} \\
    {\textit{to}} \& {\textit{the}} \& {} \\
    \end{deptext}
    \wordgroup{1}{1}{2}{token3}
    \depedge[edge height=3ex]{3}{2}{det}
    \depedge[edge height=6ex]{3}{1}{case}
    \deproot[edge height=9ex]{3}{root}
    \depedge[edge below, edge height=3ex]{1}{2}{dep}
    \end{dependency}
    \end{treepage}
    \end{document}
    ");
}

#[test]
fn phrases_are_drawn_in_latex_with_traces() {
    let tree = "( (S (NP-SBJ-1 (N [a]$)) (VP (V b) (NP (-NONE- *-1)))))\n";
    let (latex, _) = convert_text("a.mrg", tree, "latex");
    insta::assert_snapshot!(latex.split_once("\\begin{treepage}").unwrap().1, @r"

    \begin{forest}
    [{S}
      [{NP-SBJ-1}
        [{N} [{[a]\$}]]]
      [{VP}
        [{V} [{b}]]
        [{NP}
          [{-NONE-} [{*-1}]]]]]
    \end{forest}
    \end{treepage}
    \end{document}
    ");
}

#[test]
fn svg_has_glosses() {
    let (svg, _) = convert_text("a.conllu", GLOSSED_SENTENCE, "svg");
    assert_eq!(svg.matches("<text class=\"gloss\"").count(), 2);
    assert!(svg.contains(">the</text>") && svg.contains(">\\R&amp;D%</text>"), "{svg}");
}
