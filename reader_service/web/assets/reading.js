// The pages that show a snapshot.
import "./citations.js";
import "./search-dialog.js";
