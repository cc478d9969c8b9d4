//! Published tag sets, whose names are distinct however similar they look.

/// The space-separated names of each set. Classes, labels and function tags are separate sets.
const STANDARD_SETS: [&str; 10] = [
    // The Penn Treebank, with the additions of OntoNotes and the English Web Treebank.
    "ADD AFX CC CD DT EX FW GW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS NNS PDT POS PRP PRP$ RB \
     RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX",
    "ADJP ADVP CONJP EDITED FRAG INTJ LST NAC NML NP NX PP PRN PRT QP RRC S SBAR SBARQ SINV SQ UCP \
     VP WHADJP WHADVP WHNP WHPP X",
    "ADV BNF CLF CLR DIR DTV EXT HLN LGS LOC MNR NOM PRD PUT SBJ TMP TPC TTL VOC",
    // The Penn Chinese Treebank.
    "AD AS BA CC CD CS DEC DEG DER DEV DT ETC FW IJ JJ LB LC M MSP NN NR NT OD ON P PN PU SB SP VA \
     VC VE VV",
    "ADJP ADVP CLP CP DNP DP DVP FRAG IP LCP LST NP PP PRN QP UCP VCD VCP VNV VP VPT VRD VSB",
    // The Penn historical corpora.
    "ADJ ADJR ADJS ADV ADVR ADVS ALSO BAG BE BED BEI BEN BEP C CONJ D DAG DAN DO DOD DOI DON DOP \
     ELSE EX FOR FP FW HAG HAN HV HVD HVI HVN HVP INTJ MD N N$ NEG NPR NPR$ NPRS NPRS$ NS NS$ NUM \
     ONE OTHER OTHERS P PRO PRO$ Q QR QS RP SUCH TO VAG VAN VB VBD VBI VBN VBP WADV WARD WD WPRO \
     WPRO$ WQ",
    "ADJP ADJX ADVP ADVX CONJP CP FRAG INTJP IP NP NUMP NX PP QP QTP QX RRC WADJP WADVP WNP WPP WQP",
    // The Stuttgart-Tübingen tag set.
    "ADJA ADJD ADV APPO APPR APPRART APZR ART CARD FM ITJ KOKOM KON KOUI KOUS NE NN PAV PDAT PDS \
     PIAT PIDAT PIS PPER PPOSAT PPOSS PRELAT PRELS PRF PROAV PTKA PTKANT PTKNEG PTKVZ PTKZU PWAT \
     PWAV PWS TRUNC VAFIN VAIMP VAINF VAPP VMFIN VMINF VMPP VVFIN VVIMP VVINF VVIZU VVPP XY",
    // The parts of speech of Universal Dependencies.
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X",
    // The relations of Universal Dependencies.
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse \
     dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis \
     punct reparandum root vocative xcomp",
];

/// Returns whether one standard tag set contains both names. A name that is standard only in
/// another set, such as `PN` in an English treebank, may still be a misspelling.
pub(super) fn share_standard_set(rare_name: &str, frequent_name: &str) -> bool {
    STANDARD_SETS.iter().any(|set| {
        [rare_name, frequent_name].iter().all(|name| set.split(' ').any(|member| member == *name))
    })
}
