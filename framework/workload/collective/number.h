/*
 * The element types of the collectives on the host: conversion, reduction, and
 * inputs whose reduction is known beforehand.
 */
#ifndef CTS_NUMBER_H
#define CTS_NUMBER_H

#include "util/util.h"

#include <uct-cts/collective.h>

typedef struct cts_type_info {
    const char *name;
    size_t size;
    bool is_signed;
    unsigned fraction_bits; /* 0 for an integer */
} cts_type_info_t;

/* An element of any type, widened without loss. */
typedef union cts_number {
    uint64_t whole; /* Sign-extended */
    double real;
} cts_number_t;

const cts_type_info_t *cts_type_info(cts_type_t type);

void cts_numbers_load(cts_type_t type, cts_number_t *numbers, const void *data,
                      size_t count);

/* Integers wrap. Each real must be a finite value of the type, or it is cut to
 * one. */
void cts_numbers_store(cts_type_t type, void *data, const cts_number_t *numbers,
                       size_t count);

/* Reduces `ranks` rows of `count` elements, which follow each other. */
void cts_reduce(cts_type_t type, cts_reduction_t reduction, void *result,
                const void *rows, unsigned ranks, size_t count);

/* Prints one element as its value. */
void cts_element_format(cts_type_t type, const void *element, char *text,
                        size_t size);

/* A reduction whose result is drawn first. The inputs are then made to give
 * exactly that, so no reduction is ever computed to check another. */
typedef struct cts_reduction_spec {
    cts_type_t type;
    cts_reduction_t reduction;
    unsigned ranks;
    uint64_t seed;
} cts_reduction_spec_t;

/* Both write the elements from `first` on. */
void cts_reduction_input(const cts_reduction_spec_t *spec, unsigned rank,
                         void *data, size_t first, size_t count);
void cts_reduction_result(const cts_reduction_spec_t *spec, void *data,
                          size_t first, size_t count);

#endif
