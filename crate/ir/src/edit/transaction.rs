//! Transactions, which nest and can be rolled back, and the steps that listeners hear of as if they were one.

use crate::{Builder, Loc, Place};

/// What a transaction goes back to.
struct Mark {
    length: usize,
    revision: u64,
    place: Place,
    loc: Loc,
}

impl Builder<'_> {
    /// Runs `body`. If that fails, everything that it changed is put back exactly as it was.
    pub fn transaction<T, E>(
        &mut self,
        name: &str,
        body: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.lawful_transaction(name, "", body)
    }

    /// The same, for a rewrite whose `law` says what it does.
    #[inline]
    pub fn lawful_transaction<T, E>(
        &mut self,
        name: &str,
        law: &str,
        body: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let mark = self.open(name, law);
        let result = body(self);
        self.close(mark, result.is_ok());
        result
    }

    /// Runs `body`, which cannot fail, as a step whose `law` says what it does. Listeners hear of it as
    /// of a transaction, but only one around it needs a journal.
    #[inline]
    pub fn lawful_step(&mut self, name: &str, law: &str, body: impl FnOnce(&mut Self)) {
        self.tell_opened(name, law);
        body(self);
        self.tell_closed(true);
    }

    #[inline]
    fn tell_opened(&mut self, name: &str, law: &str) {
        for listener in self.listeners.iter_mut() {
            listener.opened(name, law);
        }
    }

    #[inline]
    fn tell_closed(&mut self, committed: bool) {
        for listener in self.listeners.iter_mut() {
            listener.closed(committed);
        }
    }

    #[inline]
    fn open(&mut self, name: &str, law: &str) -> Mark {
        self.open_transactions += 1;
        self.tell_opened(name, law);
        Mark { length: self.journal.len(), revision: self.revision, place: self.place, loc: self.loc }
    }

    #[inline(never)]
    fn undo_to(&mut self, length: usize) {
        for listener in self.listeners.iter_mut() {
            listener.failed();
        }
        while self.journal.len() > length
            && let Some(change) = self.journal.pop()
        {
            self.replay(&change.reversed());
        }
    }

    #[inline]
    fn close(&mut self, mark: Mark, commit: bool) {
        if !commit {
            if self.journal.len() > mark.length {
                self.undo_to(mark.length);
            }
            self.revision = mark.revision;
            self.place = mark.place;
            self.loc = mark.loc;
        }
        self.open_transactions -= 1;
        if self.open_transactions == 0 {
            self.journal.clear();
        }
        self.tell_closed(commit);
    }
}
