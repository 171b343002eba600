use proptest::prelude::*;

use super::*;
use reflexion_core::link::qr::{self, Qr};
use reflexion_core::link::{MAX_BYTES, address, pack, unpack, wrap};

fn refusal(payload: &str) -> String {
    unpack(payload).unwrap_err().code
}

proptest! {
    #[test]
    fn any_text_comes_back_from_an_address(text in any::<String>()) {
        let payload = pack(&text).unwrap();
        prop_assert!(payload.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_.".contains(&c)));
        let hash = [address::OPEN, &payload].concat();
        prop_assert_eq!(unpack(address::payload(&hash).unwrap()), Ok(text));
    }

    #[test]
    fn no_input_panics_the_readers(text in r"(1\.[0-9]{0,22}\.)?(\PC|%20|\s|z){0,60}") {
        prop_assert!(unpack(&text).is_err());
        prop_assert!(Parcel::read(&text).is_err() && HandIn::read(&text).is_err());
    }

    #[test]
    fn a_changed_character_never_gives_other_content(at: prop::sample::Index, by in r"\PC") {
        let text = handout().to_string();
        let mut payload = pack(&text).unwrap();
        let at = at.index(payload.len());
        payload.replace_range(at..=at, &by);
        prop_assert!(unpack(&payload).ok().is_none_or(|read| read == text));
    }
}

#[test]
fn each_kind_of_parcel_comes_back() {
    let hand_in = hand_in("김민지", "a", 1, &["no", "yes please"]);
    let run = Box::new(hand_in.run.clone());
    for parcel in [Parcel::Recipe(handout()), Parcel::Run(run), Parcel::HandIn(hand_in.into())] {
        assert_eq!(Parcel::read(&unpack(&pack(&parcel.write()).unwrap()).unwrap()), Ok(parcel));
    }
}

#[test]
fn a_link_of_version_one_stays_readable() {
    // Written with Python's zlib and base64 modules.
    assert_eq!(
        unpack("1.40.eJyrViooys8tKFGyUgpOrFSoTC3WU6oFAFFcBykz").as_deref(),
        Ok(r#"{"prompt":"Say yes."}"#)
    );
}

#[test]
fn a_link_that_is_cut_anywhere_says_so() {
    let payload = pack(&handout().to_string()).unwrap();
    for end in 0..payload.len() {
        for after in ["", "\nSent from my phone"] {
            let code = refusal(&[&payload[..end], after].concat());
            assert!(code.starts_with("link.cut-off"), "{end}: {code}");
        }
    }
    assert_eq!(address::payload("#/open"), Some(""));
    assert_eq!(["", "#/library", "#/opening"].map(address::payload), [None; 3]);
}

#[test]
fn what_mail_adds_to_a_link_is_passed_over() {
    let text = handout().to_string();
    let payload = pack(&text).unwrap();
    let (start, end) = payload.split_at(70);
    for (gap, after) in [("", ")."), ("\r\n", " Thanks!"), ("%20", ""), ("%0D%0A", ">")] {
        assert_eq!(unpack(&[start, gap, end, after].concat()).as_ref(), Ok(&text), "{gap:?}");
    }
}

#[test]
fn damage_and_a_newer_version_are_told_apart() {
    let payload = pack(&handout().to_string()).unwrap();
    let (start, end) = payload.split_at(70);
    assert_eq!(refusal(&[start, "AAAA", &end[4..]].concat()), "link.damaged");
    assert_eq!(refusal(&wrap(&[0xFF, 0xFE])), "link.damaged");
    assert_eq!(refusal("hello"), "link.damaged");
    assert_eq!(refusal("2.whatever it holds"), "link.newer");
}

#[test]
fn the_limit_holds_both_ways_and_against_a_bomb() {
    let most = "a".repeat(MAX_BYTES);
    assert_eq!(unpack(&pack(&most).unwrap()).unwrap().len(), MAX_BYTES);
    assert_eq!(pack(&(most + "a")).unwrap_err().code, "link.too-large");
    for size in [MAX_BYTES + 1, 20 * MAX_BYTES] {
        assert_eq!(refusal(&wrap(&vec![b' '; size])), "link.too-large");
    }
}

#[test]
fn a_recipe_in_a_link_cannot_name_a_server() {
    let text = edited(authored(), "/baseUrl", json!("http://example.invalid")).to_string();
    assert!(Parcel::read(&text).unwrap_err().to_string().contains("baseUrl"));
}

#[test]
fn a_qr_code_is_only_made_while_its_modules_stay_large() {
    let densest = Qr::of(&"a".repeat(qr::MAX_BYTES)).unwrap();
    assert_eq!(720 / densest.size, 5);
    // The top edge of a finder pattern, inside the border.
    assert!(densest.path.starts_with("M4 4h1v1h-1zM5 4"));
    assert_eq!(Qr::of(&"a".repeat(qr::MAX_BYTES + 1)), None);
}

#[test]
fn a_title_cannot_leave_its_attribute() {
    let html = address::frame("https://example.org/#/open/1.2.az", "\"><b>&");
    assert!(html.contains(r#"title="&quot;&gt;&lt;b&gt;&amp;""#), "{html}");
    assert!(html.contains(r#"src="https://example.org/#/embed/1.2.az""#), "{html}");
}
