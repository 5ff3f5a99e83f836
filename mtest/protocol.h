/* What a matrix program and the runner say to each other. Needs neither MPI nor GLib.
 *
 * Events travel on standard output, because ranks may be on other nodes. An event is one line:
 *
 *     @memtrix1 TAB name TAB field TAB ... TAB checksum
 *
 * The checksum is eight hex digits over everything from the mark through the last tab. Anything
 * may precede the mark, such as a launcher's label. Fields hold no control characters.
 *
 *   cell ID INDEX BYTES PROPER
 *       By -list. The index counts from 0 within the test. PROPER is the id as the matrix writes
 * it. begin ID By rank 0, before any rank enters the cell. traits ID SEND OTHER ROOT PIECES By rank
 * 0, before the call, if a rank has a derived type: sets of dtp/traits.h in hex, and a number.
 *   alive ID
 *       By rank 0, when the ranks of a slow cell have met; by any rank, each second in which it
 *       runs simulated kernels.
 *   again ID
 *       By rank 0, as it repeats a cell to look for a leak.
 *   end ID STATUS BYTES SECONDS MESSAGE DEVICE_BYTES SYMPTOM CLASS CALL TEXT
 *       By rank 0, or by a rank that gave up on its peers after an error and now aborts. STATUS is
 *       pass, fail, skip, or crash after a touch; a later fail overrules a pass. The last three
 *       describe an error that MPI returned.
 *   note ID RANK TEXT CLASS CALL TEXT
 *       By any rank after an error, in case the cell never ends.
 *   crash ID RANK TEXT SYMPTOM SIGNAL
 *       By a dying rank. The id is empty outside a cell.
 *   touch ID RANK TEXT SYMPTOM SIGNAL
 *       By a rank whose CPU touched sealed memory, and that goes on.
 *   stall ID RANK
 *       By a rank that has spent -stall= in one cell, and again whenever that time has doubled.
 *   frame ID RANK MODULE OFFSET SYMBOL
 *       After crash, touch or stall, the innermost first.
 *   info KEY VALUE
 *       By the probe: mpi, gpu, simulated, claim; reachable, if the CPU can read device memory;
 *       unserved, for a GPU with no back end. By rank 0, before the first cell: placement, for each
 *       that the launch has. By any rank, at its first such launch: kernels, `source` or `model`.
 *   rank RANK HOST DEVICE DESCRIPTION DEVICES
 *       By rank 0 for each rank, before the first cell. DEVICES is how many that rank sees.
 *   value AXIS VALUE IMPLIED
 *       By -list -cell=, for each value of the test's axes. IMPLIED is not empty if ids leave the
 *       value out.
 *   shape ID CHOICES SEAT
 *       Under -cell=, by any rank that draws a layout. See MTEST_SHAPE_AXIS.
 *   fatal MESSAGE CAUSE
 *       When the set-up allows no verdict; the program exits 1. CAUSE is `gpu` if the GPU cannot be
 *       opened.
 *   restart REASON
 *       By rank 0, which then aborts: the cells with no verdict need a new launch. Only under
 *       -restarts; or by any rank after its `end` of a cell that met an unknown kernel.
 *   finish
 *       By rank 0, after the last cell.
 *   done
 *       By rank 0, after MPI_Finalize.
 *
 * A symptom is one of the names in symptom.h. Programs of the first release end each event sooner.
 *
 * The runner adds these options to those that users give a program:
 *
 *   -events             speak this protocol in place of the plain verdict
 *   -np=N               with -list, the rank count; otherwise the world size to insist on
 *   -memtypes=KIND,...  the kinds that make the matrix
 *   -cells=TEST:0-9,12  run only these indices of that test; repeatable
 *   -cell=ID            run this cell in place of the matrix; repeatable
 *   -stall=SECONDS      send a backtrace after this long in one cell, and go on
 *   -restarts           another launch will follow if cells are left; see MTEST_RESTARTS_MARK
 *
 * -list starts neither MPI nor a GPU, so it needs no launcher. Indices hold for equal -np, -level
 * and memory, type and count options. Cells run in the order of the listing.
 */
#ifndef MTEST_PROTOCOL_H
#define MTEST_PROTOCOL_H

#include <stddef.h>
#include <stdint.h>

#define MTEST_EVENT_MARK "@memtrix1"

/* Below PIPE_BUF, so that one write is never interleaved with another rank's. */
#define MTEST_EVENT_MAX 2048

/* A program is a matrix program if its file holds this text. The runner cannot ask by running it:
 * any other program would ignore the question and start its work. */
#define MTEST_MATRIX_MARK "memtrix matrix program, protocol 1"
/* Programs of the first release lack this text, and refuse -restarts. */
#define MTEST_RESTARTS_MARK MTEST_MATRIX_MARK ", with restarts"

/* Each rank calls MPI_Pcontrol(MTEST_PCONTROL_CELL, id) as a cell begins, for PMPI tools. */
#define MTEST_PCONTROL_CELL 0x6d74

/* Further axes for -cell=. The first, in hex, replaces what the seed and the id give, so that data
 * and layouts stay while other axes change. The second has the choices of the random layouts: one
 * sequence, or several between separators. These are dealt to the seats in turn, again and again.
 * A seat is MTEST_SIDES * world rank + side. A layout that all ranks share has a seat of rank 0. */
#define MTEST_KEY_AXIS "key"
#define MTEST_SHAPE_AXIS "shape"
#define MTEST_SHAPE_SEPARATOR "_"
#define MTEST_SHAPE_MAX 400
enum mtest_side { MTEST_SENDING_SIDE, MTEST_RECEIVING_SIDE, MTEST_SIDES };

/* `memtrix-probe -variables` prints a line for each of the MPI's control variables. Between tabs
 * it has the mark; the name; `number`, `text` or `other`; the value; NUMBER=NAME, for each choice;
 * and the description, with its own character for a line break. */
#define MTEST_VARIABLE_MARK "@variable"
#define MTEST_LINE_BREAK '|'

#define MTEST_DEFAULT_SEED 1

/* 32-bit FNV-1a. */
static inline uint32_t mtest_event_checksum(const char *text, size_t length)
{
    uint32_t sum = 2166136261U;

    for (size_t i = 0; i < length; i++)
        sum = (sum ^ (unsigned char)text[i]) * 16777619U;
    return sum;
}

/* A program that takes its main from us holds this word. Given it before the arguments of each of
 * several list lines, it runs them in turn, and prints the second after each that passes. */
#define MTEST_LINE_MARK "--memtrix-next-line"
#define MTEST_LINE_PASSED "Memtrix: the line has passed"
/* Begins what MPITEST_RUSAGE prints. */
#define MTEST_RESOURCES_MARK "Resource use of "

#endif
