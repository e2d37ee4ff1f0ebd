//! English words whose lemma no rule gives. Each entry is `lemma:form,form`.

use std::sync::LazyLock;

use foldhash::HashMap;

/// Lemmas by form.
pub(super) type Lemmas = LazyLock<HashMap<&'static str, &'static str>>;

fn by_form(entries: &'static str) -> HashMap<&'static str, &'static str> {
    let entries = entries.split_whitespace().map(|entry| entry.split_once(':').unwrap_or((entry, entry)));
    entries.flat_map(|(lemma, forms)| forms.split(',').map(move |form| (form, lemma))).collect()
}

/// Present tenses and clitics, which stand for their lemma under any verb tag.
pub(super) static AUXILIARIES: Lemmas = LazyLock::new(|| {
    by_form(
        "be:am,is,are,was,were,been,being,'m,'re,'s,m,s,re,r,ai have:has,had,having,'ve,ve
         do:does,did,done,doing go:goes,gon will:'ll,ll,wo would:'d,d can:ca shall:sha want:wan",
    )
});

/// Past tenses and participles. One after a verbal prefix, such as `overtook`, needs no entry.
pub(super) static VERBS: Lemmas = LazyLock::new(|| {
    by_form(
        "arise:arose,arisen awake:awoke,awoken bear:bore,borne,born beat:beaten begin:began,begun bend:bent
         bid:bade,bidden bind:bound bite:bit,bitten bleed:bled blow:blew,blown break:broke,broken breed:bred
         bring:brought build:built burn:burnt buy:bought catch:caught choose:chose,chosen cling:clung
         come:came creep:crept deal:dealt dig:dug dive:dove do:did,done,does draw:drew,drawn dream:dreamt
         drink:drank,drunk drive:drove,driven dwell:dwelt eat:ate,eaten fall:fell,fallen feed:fed feel:felt
         fight:fought find:found flee:fled fling:flung fly:flew,flown forsake:forsook,forsaken
         freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes grind:ground grow:grew,grown
         hang:hung hear:heard hew:hewn hide:hid,hidden hold:held keep:kept kneel:knelt know:knew,known
         lay:laid lead:led lean:leant leap:leapt learn:learnt leave:left lend:lent lie:lay,lain,lying light:lit
         lose:lost make:made mean:meant meet:met mow:mown pay:paid plead:pled prove:proven ride:rode,ridden
         ring:rang,rung rise:rose,risen run:ran say:said see:saw,seen seek:sought sell:sold send:sent sew:sewn
         shake:shook,shaken shave:shaven shear:shorn shine:shone shoot:shot show:shown shrink:shrank,shrunk
         sing:sang,sung sink:sank,sunk sit:sat slay:slew,slain sleep:slept slide:slid sling:slung smell:smelt
         smite:smote,smitten sneak:snuck sow:sown speak:spoke,spoken speed:sped spell:spelt spend:spent
         spill:spilt spin:spun spit:spat spoil:spoilt spring:sprang,sprung stand:stood steal:stole,stolen
         stick:stuck sting:stung stink:stank,stunk strew:strewn stride:strode strike:struck,stricken
         string:strung strive:strove,striven swear:swore,sworn sweep:swept swell:swollen swim:swam,swum
         swing:swung take:took,taken teach:taught tear:tore,torn tell:told think:thought throw:threw,thrown
         tread:trod,trodden wake:woke,woken wear:wore,worn weave:wove,woven weep:wept win:won wind:wound
         wring:wrung write:wrote,written underlie:underlying overlie:overlying die:dying tie:tying,tied,ties vie:vying dye:dyeing eye:eying,eyeing
         ski:skied,skis taxi:taxied shed wed embed shred sled bed need feed seed heed weed bleed breed speed
         proceed succeed exceed bring sing ring sting swing spring string cling fling wring sling",
    )
});

/// What may stand before an irregular verb.
pub(super) const VERBAL_PREFIXES: [&str; 15] = [
    "be", "for", "fore", "in", "inter", "mis", "off", "out", "over", "pre", "re", "un", "under", "up", "with",
];

/// Plurals, and singulars that look like one.
pub(super) static NOUNS: Lemmas = LazyLock::new(|| {
    by_form(
        "child:children grandchild:grandchildren foot:feet tooth:teeth goose:geese mouse:mice louse:lice
         ox:oxen criterion:criteria phenomenon:phenomena bacterium:bacteria curriculum:curricula
         millennium:millennia stratum:strata spectrum:spectra maximum:maxima minimum:minima genus:genera
         corpus:corpora fungus:fungi cactus:cacti nucleus:nuclei stimulus:stimuli alumnus:alumni radius:radii
         focus:foci locus:loci syllabus:syllabi larva:larvae alga:algae formula:formulae antenna:antennae
         vertebra:vertebrae nebula:nebulae index:indices matrix:matrices vertex:vertices vortex:vortices appendix:appendices
         axis:axes crisis:crises oasis:oases diagnosis:diagnoses neurosis:neuroses emphasis:emphases
         life:lives leaf:leaves loaf:loaves sheaf:sheaves thief:thieves scarf:scarves dwarf:dwarves
         wharf:wharves hoof:hooves elf:elves quiz:quizzes menu:menus guru:gurus emu:emus
         series species subspecies miniseries news means headquarters whereabouts crossroads barracks corps clothes scissors
         physics mathematics economics politics ethics linguistics athletics genetics electronics gymnastics
         logistics aesthetics measles diabetes rabies herpes thanks kudos gas atlas canvas alias bias pancreas
         christmas lens chaos cosmos ethos pathos asbestos rhinoceros tennis iris pelvis penis debris chassis
         cannabis metropolis axis always perhaps sometimes towards besides whereas this his its yes as us
         abdomen specimen omen amen regimen stamen semen ramen acumen",
    )
});

/// Comparatives and superlatives.
pub(super) static DEGREES: Lemmas = LazyLock::new(|| {
    by_form(
        "good:better,best bad:worse,worst far:further,farther,furthest,farthest old:elder,eldest more most less least",
    )
});

/// Pronouns, determiners and particles.
pub(super) static FUNCTION_WORDS: Lemmas = LazyLock::new(|| {
    by_form("I:i,me we:us,'s he:him she:her they:them,'em,em a:an not:n't,nt this:these that:those to:na,ta")
});
