/* One compiler flag can bring or end warnings by the thousand. */
#pragma once

/* More warnings than this with one history are one piece of news, and are worked out once. */
#define FL_CROWD_TOLD 25

/* More warnings than this that begin in one build came from a flag, a compiler or a header. The
 * files that they name say nothing of which commit it was. */
#define FL_CROWD_RANKED 1000
