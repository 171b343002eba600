mod documents;
mod household;
mod react;
