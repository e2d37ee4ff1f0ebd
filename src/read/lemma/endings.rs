//! English spelling rules, run backwards. Words are in lower case.

use std::sync::LazyLock;

use foldhash::HashMap;

/// Answers by the ending of a word, of which the longest decides. `^` marks the start of the word.
struct Endings(HashMap<&'static str, bool>);

impl Endings {
    fn new(yes: &'static str, no: &'static str) -> Self {
        let answered =
            |endings: &'static str, answer| endings.split_whitespace().map(move |end| (end, answer));
        Self(answered(yes, true).chain(answered(no, false)).collect())
    }

    fn answer(&self, word: &str) -> Option<bool> {
        const LONGEST: usize = 12;
        let word = format!("^{}", &word[word.ceil_char_boundary(word.len().saturating_sub(LONGEST))..]);
        word.char_indices().find_map(|(at, _)| self.0.get(&word[at..]).copied())
    }
}

/// Did a stem lose a final `e`? Listed where its shape does not tell.
static SILENT_E: LazyLock<Endings> = LazyLock::new(|| {
    Endings::new(
        "c v u z s dg rg lg ag eg ieg ig aug oug chang rrang ^rang trang derang eng ung ^hing unhing cring
         fring mping ^ting ^bing spong bl cl dl fl gl kl pl tl sl zl yl br cr tr vr iat uat creat neat meat
         useat ^cach ^ach ^tast ^wast ^past ^bast ^rout rerout breath bath loath sooth cloth seeth writh
         teeth sheath swath uid uir uar uot uak uad uin uil yp ym plet delet compet cret unit nvit cit gnit
         writ xpedit xtradit terfer dher ersever rever coher premier gnor plor stor ^ador scor blazon tyr nven erven
         raven stpon phon ondon ^aton thron zon nhal xhal mpal scal ^ow ^aw ^ax ^ey ^dy ^ag ^ap ^ho ^to sho
         cano tipto",
        "ss zz tz young ruin licit focus bias ^bus ^gas canvas arc sync combat debut nput utput pilot pivot ballot parrot et it er
         or en on el al collar sugar mortar murmur augur orphan pencil stencil peril patrol ntrol blossom
         bottom custom ransom shroom velop gallop scallop orship gossip kidnap ogram",
    )
});

/// Is a stem's double consonant its own, as in `add`, and not the ending's, as in `padded`?
static OWN_DOUBLE: LazyLock<Endings> = LazyLock::new(|| {
    Endings::new(
        "ss ff zz ll ^add ^egg ^err ^ebb ^purr ^butt boycott spell smell",
        "ntroll patroll extoll pell vell bell ncell xcell odell uell nnell nsell rrell nell ivall gnall otall
         quall iall amell rshall annull ncill quizz ^gass focuss",
    )
});

/// Does the `e` before a final `s` belong to the stem?
static OWN_E: LazyLock<Endings> = LazyLock::new(|| {
    Endings::new(
        "e ^ache dache hache cache niche lanche stache cliche psyche shoe ^toe tiptoe ^foe ^woe ^hoe ^floe canoe
         oboe throe ^axe ^die ^lie ^tie ^pie ^vie movie cookie calorie zombie rookie brownie prairie selfie
         smoothie hippie sortie genie birdie goalie auntie veggie hoodie foodie newbie freebie underlie belie crevasse",
        "sse xe che she zze tze oe ie ^buse ^gase viruse campuse bonuse censuse statuse focuse geniuse choruse
         circuse fetuse sinuse surpluse octopuse cactuse walruse ^biase aliase atlase canvase ^lense ^irise caucuse",
    )
});

/// Whether a letter of a word sounds as a vowel.
fn is_vowel(word: &[u8], at: usize) -> bool {
    match word[at] {
        b'u' => at == 0 || word[at - 1] != b'q',
        b'y' => at > 0 && !b"aeiou".contains(&word[at - 1]),
        letter => b"aeio".contains(&letter),
    }
}

fn lost_e(stem: &str) -> bool {
    let letters = stem.as_bytes();
    let last = letters.len() - 1;
    // Such a stem would have doubled its consonant, if its last syllable is stressed.
    let short = last > 0
        && !is_vowel(letters, last)
        && !b"wxyh".contains(&letters[last])
        && is_vowel(letters, last - 1)
        && (last == 1 || !is_vowel(letters, last - 2));
    let one_syllable = short && !(0..last - 1).any(|at| is_vowel(letters, at));
    match SILENT_E.answer(stem) {
        _ if one_syllable && letters[last] != b's' => true,
        answer => answer.unwrap_or(short),
    }
}

/// The word before an ending that begins with a vowel: `-ed`, `-ing`, `-er` or `-est`.
pub(super) fn without(word: &str, ending: &str) -> Option<String> {
    let stem = word.strip_suffix(ending)?;
    let letters = stem.as_bytes();
    if letters.len() < 2 || !(0..letters.len()).any(|at| is_vowel(letters, at)) {
        return None;
    }
    let shorter = &stem[..stem.floor_char_boundary(stem.len() - 1)];
    Some(match letters {
        [_, b'i'] if ending != "ing" => format!("{stem}e"),
        [.., b'i'] if ending != "ing" => format!("{shorter}y"),
        [.., b'e'] if ending != "ing" => format!("{stem}e"),
        [.., _, _, _, b'i', b'c', b'k'] if ["panick", "mimick", "traffick", "picnick"].contains(&stem) => {
            shorter.into()
        }
        [.., before, last] if before == last && !b"aeiou".contains(last) && last.is_ascii_alphabetic() => {
            let short_stem = letters.len() < 6 && *last == b'l';
            if short_stem && !stem.ends_with("uell") || OWN_DOUBLE.answer(stem) == Some(true) {
                stem
            } else {
                shorter
            }
            .into()
        }
        _ if lost_e(stem) => format!("{stem}e"),
        _ => stem.into(),
    })
}

/// The word before the `-s` of a plural or a third person.
pub(super) fn without_s(word: &str) -> Option<String> {
    let stem = word.strip_suffix('s').filter(|stem| stem.len() > 1 && !stem.ends_with('s'))?;
    Some(match stem.strip_suffix('e') {
        Some(bare) if OWN_E.answer(stem) == Some(false) => {
            bare.strip_suffix('i').map_or_else(|| bare.into(), |root| format!("{root}y"))
        }
        _ => stem.trim_end_matches('\'').into(),
    })
}

/// The singular of a plural that changes the end of its stem, also in a compound.
pub(super) fn changed_plural(word: &str) -> Option<String> {
    const CHANGES: [(&str, &str); 9] = [
        ("men", "man"),
        ("wives", "wife"),
        ("knives", "knife"),
        ("halves", "half"),
        ("calves", "calf"),
        ("elves", "elf"),
        ("wolves", "wolf"),
        ("lyses", "lysis"),
        ("theses", "thesis"),
    ];
    CHANGES.iter().find_map(|(plural, singular)| Some(format!("{}{singular}", word.strip_suffix(plural)?)))
}
