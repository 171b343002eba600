//! A link is refused in words, or what it holds works and can be passed on again.
//!
//! The bytes are tried as an address, and as what a sound link holds: compression would hide that
//! from damage.

use reflexion_core::link;
use reflexion_core::link::address;
use reflexion_core::recipe::Recipe;
use reflexion_core::recipe::exercise::Exercise;
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_workbench::share::{HandIn, Parcel, Standing};
use serde_json::json;

use super::world::Parrot;
use super::{assert_worded, bundled, runs};

pub fn seeds() -> Vec<Vec<u8>> {
    let texts = ["recipe.json", "recording.json"].map(bundled::examples).concat();
    let address = |text: &String| format!("{}{}", address::OPEN, link::pack(text).unwrap());
    let addresses: Vec<_> = texts.iter().take(4).map(address).collect();
    [texts, addresses, vec![hand_in()]].concat().into_iter().map(Into::into).collect()
}

fn hand_in() -> String {
    let authored = json!({
        "prompt": "Say yes.",
        "checks": [{ "type": "contains", "value": "yes" }],
        "exercise": { "instructions": "Go.", "locked": ["checks"], "goal": { "trials": 2 } },
    });
    let recipe = Recipe::read(&Exercise::hand_out(&authored, 0)).unwrap();
    let model = Parrot::new(["no", "Say it.", "yes"].map(Into::into).into());
    let run = model.run(Record::new("id".into(), String::new(), &recipe, 0));
    let hand_in = HandIn::new("Ada", "a".into(), String::new(), run).unwrap();
    Parcel::HandIn(Box::new(hand_in)).write()
}

pub fn check(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for payload in address::payload(&text).into_iter().chain(address::payloads(&text)) {
        link::unpack(payload).and_then(|held| open(&held)).err().inspect(assert_worded);
    }
    if let Ok(payload) = link::pack(&text) {
        assert_eq!(link::unpack(&payload).as_deref(), Ok(&*text));
        assert!(link::unpack(&payload[..payload.len() - 1]).is_err());
    }
    open(&text).err().inspect(assert_worded);
}

fn open(text: &str) -> Result<(), Message> {
    let parcel = Parcel::read(text)?;
    assert_eq!(Parcel::read(&parcel.write()).as_ref(), Ok(&parcel));
    let run: Option<&Record> = match &parcel {
        Parcel::Recipe(_) => None,
        Parcel::Run(run) => Some(run),
        Parcel::HandIn(hand_in) => Some(&hand_in.run),
    };
    if let Some(run) = run {
        Standing::of(run, run.header.recipe.handout().map(|it| it.goal).unwrap_or_default());
        runs::check_accepted(run);
    }
    Ok(())
}
