use super::*;
use crate::wire::Tally;

fn vote(room: &mut Room, phone: usize, choice: u32) {
    let poll = room.status(phone).poll.as_ref().unwrap().id;
    room.ask(phone, Ask::Vote { poll, choice });
}

fn outcome(room: &Room) -> Option<Tally> {
    room.status(0).poll.clone().unwrap().outcome
}

fn tally(votes: Vec<u32>, right: Option<Vec<u32>>) -> Option<Tally> {
    Some(Tally { votes, right, undecided: Vec::new() })
}

fn lessons(texts: &[&str]) -> Command {
    Command::Ask(Question::Lessons(texts.iter().map(|text| text.to_string()).collect()))
}

#[test]
fn a_prediction_counts_each_persons_last_choice_until_it_is_closed() {
    let mut room = Room::new(100, 10);
    let [a, b, c, d] = room.join_all();
    room.command(Command::Ask(Question::Predict));
    for (phone, choice) in [(a, 0), (b, 0), (b, 1), (c, 1), (c, 2), (d, 1)] {
        vote(&mut room, phone, choice);
    }
    room.ask(a, Ask::Vote { poll: 0, choice: 1 });
    room.command(Command::Remove(d as u32 + 1));
    room.reload();
    assert_eq!((room.host.vote().unwrap().counts, outcome(&room)), (vec![1, 2], None));

    room.command(Command::CloseVote);
    vote(&mut room, a, 1);
    assert_eq!(outcome(&room), tally(vec![1, 2], None));
    room.command(Command::Reveal(false));
    assert_eq!(outcome(&room), tally(vec![1, 2], Some(vec![1])));

    room.command(Command::Ask(Question::Predict));
    assert_eq!(room.status(a).poll.as_ref().unwrap().mine, None);
    vote(&mut room, b, 0);
    assert_eq!(room.host.vote().unwrap().counts, [1, 0]);
    room.command(Command::EndVote);
    assert_eq!(room.status(a).poll, None);
}

#[test]
fn lessons_are_tried_once_before_the_line_and_at_nobodys_cost() {
    let mut room = Room::new(100, 10);
    let [ada] = room.join_all();
    room.command(Command::Pause);
    room.run(ada, "mine please");
    room.command(lessons(&["no", "yes please"]));
    vote(&mut room, ada, 0);
    room.slow(true);
    room.command(Command::TryLessons);
    room.command(Command::TryLessons);
    assert_eq!(room.host.vote().unwrap().results, [Proof::Trying; 2]);
    room.slow(false);
    room.reload();
    room.command(Command::TryLessons);

    assert_eq!(room.requests(), ["no", "no", "no", "yes please"]);
    assert_eq!(outcome(&room), tally(vec![1, 0], Some(vec![1])));
    assert_eq!((room.host.spend().calls, room.person(ada).spend.calls), (4, 0));
    assert!(room.table.is_empty());
    let remarks = ["judged.failed", "judged.met"].map(|code| Some(Message::new(code)));
    assert_eq!(room.host.vote().unwrap().remarks, remarks);
}

#[test]
fn a_lesson_whose_run_broke_is_not_called_wrong_and_can_be_tried_again() {
    let mut room = Room::new(100, 10);
    room.join("Ada");
    room.command(lessons(&["no", MAGIC]));
    *room.server.answer.borrow_mut() = Box::new(|text| match text {
        MAGIC => Ok("Yes".into()),
        _ => Err(Message::new("client.refused")),
    });
    room.command(Command::TryLessons);
    assert_eq!(room.host.vote().unwrap().results, [Proof::Undecided, Proof::Right]);
    let Tally { right, undecided, .. } = outcome(&room).unwrap();
    assert_eq!((right, undecided), (Some(vec![1]), vec![0]));
    room.mend();
    room.command(Command::TryLessons);
    assert_eq!(room.host.vote().unwrap().results, [Proof::Wrong, Proof::Right]);
}

#[test]
fn a_vote_that_cannot_be_tried_is_not_opened() {
    let mut room = Room::of(bundled("lesson"), Caps::default());
    for texts in [&["One."][..], &["Any."; MAX_OPTIONS + 1], &["Fine.", " "]] {
        room.command(lessons(texts));
    }
    for command in [Command::CloseVote, Command::Reveal(true), Command::TryLessons] {
        room.command(command);
    }
    let codes = Vec::from_iter(room.refusals.iter().map(|it| &*it.code));
    assert_eq!(codes, ["hosting.vote.how-many", "hosting.vote.how-many", "hosting.vote.refused"]);
    assert_eq!(room.host.vote(), None);
}
