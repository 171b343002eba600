//! The person changes the prompt. They are told what scoring it takes before any call is made.

use leptos::prelude::*;
use reflexion_core::improve::Wish;
use reflexion_core::text::Message;

use super::session::Session;
use crate::widgets::*;
use crate::{focus, t, t_count};

/// What the parts that offer a change need.
#[derive(Clone, Copy)]
pub(super) struct Hand {
    pub may_edit: Memo<bool>,
    /// The dialog is open while this is set.
    pub wishing: RwSignal<Option<Wish>>,
}

impl Hand {
    pub fn wish(self, wish: Wish) {
        self.wishing.set(Some(wish));
    }
}

pub(super) fn dialog(session: Session, first: Wish, wishing: RwSignal<Option<Wish>>) -> AnyView {
    let whole = session.whole.read_untracked();
    let is_tested = whole.ending().is_some_and(|it| it.prompt == whole.kept);
    let (title, text) = match &first {
        Wish::Add(text) => (t("improving.wish.add"), Some(text.clone())),
        Wish::Reword(_, text) => (t("improving.wish.reword"), Some(text.clone())),
        Wish::Drop(_) => (t("improving.wish.drop"), None),
        Wish::LeaveOutExamples => (t("improving.wish.leave-out"), None),
        Wish::TestAgain if is_tested => (t("improving.wish.the-rest"), None),
        Wish::TestAgain => (t("improving.wish.test-again"), None),
    };
    let dropped = match first {
        Wish::Drop(at) => whole.prompt(whole.working).rules.get(at).cloned(),
        _ => None,
    };
    let (go, sequel) = match (&first, whole.stop) {
        (Wish::TestAgain, _) if is_tested => {
            (t("improving.wish.open"), t("improving.wish.same-prompt"))
        }
        (Wish::TestAgain, _) => (t("improving.wish.open"), t("improving.wish.second-look")),
        (_, None) => (t("improving.wish.score"), t("improving.wish.then-on")),
        (_, Some(_)) => (t("improving.wish.score"), t("improving.wish.stays")),
    };
    drop(whole);

    let (wish, is_untouched) = (RwSignal::new(first), RwSignal::new(text.is_some()));
    let price = Memo::new(move |_| session.price(&wish.read()));
    let typed = move |new: String| {
        is_untouched.set(false);
        wish.update(|wish| {
            if let Wish::Add(text) | Wish::Reword(_, text) = wish {
                *text = new;
            }
        });
    };
    let field = text.map(|text| {
        focus::soon(".improve-wish textarea");
        let field = typing_area("", t("improving.wish.rule"), Look::Plain, text, typed);
        (field, hint(t("improving.wish.is-text")))
    });
    let said = move || match price.get() {
        Ok((calls, cap)) => {
            let cap =
                cap.map(|cap| Message::new("improving.wish.cap").with("cap", cap).to_string());
            let calls = t_count("improving.wish.calls", calls as usize);
            Some(note("quiet", Vec::from_iter([calls].into_iter().chain(cap)).join(" ")))
        }
        Err(cause) => (!is_untouched.get()).then(|| note("bad", cause.to_string())),
    };
    let grant = move || {
        let wish = wish.get_untracked();
        wishing.set(None);
        session.go_on(Some(wish));
    };
    let body = view! {
        <div class="dialog-body">
            {dropped.map(|rule| view! { <p class="improve-quote" dir="auto">{rule}</p> })}
            {field}
            <p>{sequel}</p>
            <div role="status">{said}</div>
            <fieldset class="actions" disabled=move || price.read().is_err()>{button("primary", None, go, grant)}</fieldset>
        </div>
    };
    modal("improve-wish", title, move || _ = wishing.try_set(None), body.into_any())
}
